-- How entries are changed and saved.
-- The server keeps an indexed record this long past its deadline, for a sweep to come.
local GRACE = 60000000

local function dropValue(e)
  e.start, e.payload, e.deadline, e.timeout, e.changed = false, false, 0, 0, true
end

local function endLock(e)
  if e.lock ~= 0 then e.lock, e.lockUntil, e.changed = 0, 0, true end
end

local function endHold(e)
  if e.hold ~= 0 and not e.holdInClaim then e.changed = true end
  e.hold, e.holdUntil, e.holdInClaim, e.writing = 0, 0, nil, nil
end

-- The hold stays out of the record unless that is written anyway, is hardly longer than a claim, or may expire first.
local function setHold(e, token, length)
  e.holdInClaim = e.start and not e.changed and (e.hold == 0 or e.holdInClaim) and #e.raw - e.start >= SHORT_PAYLOAD
    and (e.deadline == 0 or e.deadline > now + length)
  e.hold, e.holdUntil, e.changed = token, now + length, not e.holdInClaim
end

-- No load that has begun may be stored. The header that loads keep for a key without a value goes too.
local function outdateLoads(e)
  e.load = nil
  if not e.start and not e.payload and e.deadline ~= 0 then dropValue(e) end
end

-- Ends what has run out. Nothing happens to a value while it is held.
local function expireIfDue(e)
  if e.lockUntil <= now then endLock(e) end
  if e.hold ~= 0 then
    if now < e.holdUntil then return end
    -- The holder is gone, and may have changed the source.
    if e.writing and e.start and not e.cleared then
      publish(e, REMOVED, 0)
      dropValue(e)
    end
    outdateLoads(e)
    endHold(e)
  end
  if e.cleared then
    dropValue(e)
    endLock(e)
    e.version, e.cleared, e.load = 0, false, false
  elseif (e.start or e.payload) and not isLive(e) then
    publish(e, EXPIRED, 0)
    dropValue(e)
  end
end

-- Whether a sweep has to end the value. The server's own expiry would send no event, and would allow its eviction.
local function needsSweep(e) return e.deadline ~= 0 and (pinned or isHeard(e)) end

-- The index must outlast its members, and no more.
local indexNeededUntil = 0

local function index(e, due)
  redis.call('ZADD', DEADLINES, string.format('%d', due), idOf(e.key))
  if e.lock ~= 0 then
    -- A locked record has no expiry, so it waits a month for some node to sweep it.
    indexNeededUntil = math.max(indexNeededUntil, due + 2592000000000)
  elseif e.hold == 0 or e.holdInClaim then
    indexNeededUntil = math.max(indexNeededUntil, due)
  end
end

-- A slide is how far each read will move the deadline from now on.
local function saveRecord(e, slide)
  local payload = payloadOf(e)
  local due, flags, guard, expiry = false, 0, '', false
  if e.lock ~= 0 or e.hold ~= 0 then
    due = math.max(e.lockUntil, e.holdUntil)
    flags = INDEXED + GUARDED + (e.cleared and CLEARED or 0) + (e.writing and WRITING or 0)
    guard, e.holdInClaim = struct.pack(GUARD, e.lock, e.lockUntil, e.hold, e.holdUntil), nil
  elseif payload and e.deadline ~= 0 and (slide or needsSweep(e)) then
    due, flags = e.deadline, INDEXED
    expiry = not pinned and expiryAt(e.deadline + (slide or 0) + GRACE)
  else
    expiry = (e.deadline ~= 0 or not pinned) and expiryAt(e.deadline)
  end

  local header = struct.pack(HEADER, FORMAT, flags, e.version, e.written, e.deadline, e.timeout)
  if not payload then
    redis.call('DEL', e.key)
    if due or now < e.deadline then
      redis.call('RPUSH', e.key, header .. guard)
      if expiry then redis.call('PEXPIREAT', e.key, expiry) end
    end
  elseif expiry then
    redis.call('SET', e.key, header .. guard .. payload, 'PXAT', expiry)
  else
    redis.call('SET', e.key, header .. guard .. payload)
  end
  if due then
    index(e, due)
  elseif e.indexed then
    redis.call('ZREM', DEADLINES, idOf(e.key))
  end
  e.changed, e.indexed = false, due and true
end

local function save(e, slide)
  if e.changed then saveRecord(e, slide) end
  if e.claim or e.holdInClaim or e.waiter or e.load then saveClaim(e) end
end

-- Whether only its lock keeps the value. A read does not renew it.
local function outlivesDeadline(e) return e.lock ~= 0 and e.deadline ~= 0 and e.deadline <= now end

-- Renews a value that is read, given the policy's ttl for an access, and gives the slide for a save that must follow.
-- A later deadline goes to the index alone, since a write to the record would end every node's local copy.
local function renew(e, ttl)
  if e.timeout ~= 0 then ttl = e.timeout end
  local before, slide = e.deadline, ttl > 0 and ttl
  if outlivesDeadline(e) then return false end
  e.deadline = deadlineAfter(ttl, e.written)
  if e.deadline == before then return e.indexed and slide end
  if before ~= 0 and e.deadline > before and e.indexed and e.lock == 0 and e.hold == 0 and not e.changed then
    index(e, e.deadline)
    if not pinned and redis.call('PEXPIRETIME', e.key) * 1000 < e.deadline + GRACE / 2 then
      redis.call('PEXPIREAT', e.key, expiryAt(e.deadline + (slide or 0) + GRACE))
    end
  else
    e.changed = true
  end
  return slide
end

local function finish(reply)
  if publishedBytes > 0 then trimEvents() end
  if indexNeededUntil > 0 and not pinned
      and redis.call('PEXPIRETIME', DEADLINES) * 1000 < indexNeededUntil + GRACE / 2 then
    local last = tonumber(redis.call('ZRANGE', DEADLINES, '-1', '-1', 'WITHSCORES')[2]) or 0
    redis.call('PEXPIREAT', DEADLINES, expiryAt(math.max(last, indexNeededUntil) + GRACE))
  end
  saveState()
  return reply
end
