-- How entries are read, judged and written. An entry is its record and its claim; docs/redis-format.md has the bytes.
local GUARD, GUARD_END, CLAIM = '>I8I8I8I8', 66, '>I8I8I8I8I8I8I8I8I8I8'
local INDEXED, GUARDED, CLEARED, WRITING = 1, 2, 4, 8
local CREATED, UPDATED, REMOVED, EXPIRED = 0, 1, 2, 3

-- How long the server keeps an indexed record past its deadline, and a load's claim past its end, for a sweep to come.
local GRACE, LOAD_GRACE = 60000000, 10000000

-- A key without a value keeps its header in a list of one, which plain reads and scans for strings pass over.
-- A record that is cut short counts as absent, so that a write repairs it.
local function parse(key, raw, vacantToo)
  local e = {key = key, raw = raw, version = 0, written = 0, deadline = 0, timeout = 0, lock = 0, lockUntil = 0,
    hold = 0, holdUntil = 0, start = false, payload = false, indexed = false, changed = false}
  local header = raw or (vacantToo and redis.call('LINDEX', key, '0'))
  if not header then return e end
  checkFormat(header)
  local flags = header:byte(2) or 0
  local guarded = bit.band(flags, GUARDED) ~= 0
  local headerEnd = guarded and GUARD_END or HEADER_END
  if #header < headerEnd then return e end
  local _
  _, _, e.version, e.written, e.deadline, e.timeout = struct.unpack(HEADER, header)
  e.start = raw and headerEnd + 1
  if flags == 0 then return e end
  e.indexed = bit.band(flags, INDEXED) ~= 0
  if guarded then
    e.cleared, e.writing = bit.band(flags, CLEARED) ~= 0, bit.band(flags, WRITING) ~= 0
    e.lock, e.lockUntil, e.hold, e.holdUntil = struct.unpack(GUARD, header, HEADER_END + 1)
  elseif e.indexed then
    e.deadline = math.max(e.deadline, tonumber(redis.call('ZSCORE', DEADLINES, idOf(key))) or 0)
  end
  return e
end

-- A claim has what must change without the value being written again: a hold on a long record, the next in line for the
-- hold, and the running loads. A hold there is void once the record has another version.
local function readClaim(e)
  e.claim = findClaim(e.key)
  if not e.claim then return end
  local hold, holdUntil, heldVersion, waiter, waiterUntil, ticket, firstTicket, loader, lead, loadUntil =
    struct.unpack(CLAIM, e.claim, #e.claim - 79)
  if hold ~= 0 and e.hold == 0 and (e.version == heldVersion or e.version == 0) then
    e.hold, e.holdUntil, e.holdInClaim, e.version = hold, holdUntil, true, heldVersion
  end
  e.waiter = now < waiterUntil and {token = waiter, ends = waiterUntil}
  e.load = now < loadUntil + LOAD_GRACE and
    {ticket = ticket, firstTicket = firstTicket, node = loader, lead = lead, ends = loadUntil}
end

local function saveClaim(e)
  local claim
  if e.holdInClaim or e.waiter or e.load then
    local id, waiter, load = idOf(e.key), e.waiter or {}, e.load or {}
    claim = struct.pack('>I2', #id) .. id .. struct.pack(CLAIM,
      e.holdInClaim and e.hold or 0, e.holdInClaim and e.holdUntil or 0, e.version, waiter.token or 0, waiter.ends or 0,
      load.ticket or 0, load.firstTicket or 0, load.node or 0, load.lead or 0, load.ends or 0)
  end
  if claim == e.claim then return end
  if claim then redis.call('ZADD', CLAIMS, '0', claim) end
  if e.claim then redis.call('ZREM', CLAIMS, e.claim) end
  e.claim = claim
end

local function readEntries()
  readKeys()
  local entries, anyClaims = {}, #raws == 2 or redis.call('EXISTS', CLAIMS) == 1
  for i = 2, #raws do
    entries[i - 1] = parse(KEYS[FIRST_ENTRY + i - 2], raws[i], true)
    if anyClaims then readClaim(entries[i - 1]) end
  end
  return entries
end

local function payloadOf(e) return e.payload or (e.start and e.raw:sub(e.start)) end

local function isLive(e)
  return (e.start or e.payload) and not e.cleared and not (e.writing and e.holdUntil <= now)
    and (e.deadline == 0 or now < e.deadline or now < e.lockUntil)
end

-- Whether a read takes the value. One from the future was written before the clock was set back, so its age is unknown.
local function satisfies(e, maxAge, leastVersion)
  return isLive(e) and e.version >= leastVersion
    and (maxAge == FOREVER or (e.written <= now and now - e.written < maxAge))
end

local function dropValue(e)
  e.start, e.payload, e.deadline, e.timeout, e.changed = false, false, 0, 0, true
end

local function endLock(e)
  if e.lock ~= 0 then e.lock, e.lockUntil, e.changed = 0, 0, true end
end

local function endHold(e)
  if e.hold ~= 0 and not e.holdInClaim then e.changed = true end
  e.hold, e.holdUntil, e.holdInClaim, e.writing = 0, 0, false, false
end

-- The hold stays out of the record unless that is written anyway, is hardly longer than a claim, or may expire first.
local function setHold(e, token, length)
  e.holdInClaim = e.start and not e.changed and (e.hold == 0 or e.holdInClaim) and #e.raw - e.start > 128
    and (e.deadline == 0 or e.deadline > now + length)
  e.hold, e.holdUntil, e.changed = token, now + length, not e.holdInClaim
end

-- No load that has begun may be stored. The header that loads keep for a key without a value goes too.
local function outdateLoads(e)
  e.load = false
  if not e.start and not e.payload and e.deadline ~= 0 then dropValue(e) end
end

local function isItem(e) return e.key:byte(#STATE - 3) ~= 113 end -- Other ids start with q.

local function isHeard(e) return now < listenedUntil and isItem(e) end

-- The bytes that this script adds to the stream, and the stamp of its first event.
local publishedBytes, firstPublished = 0, 0

-- Each event names the one before it, so a reader can tell a gap of any cause.
local function publish(e, kind, node, new)
  if not isHeard(e) then return end
  local previous, old, id = lastEvent, payloadOf(e) or '', idOf(e.key)
  lastEvent, new = nextStamp(), new or ''
  redis.call('XADD', EVENTS, string.format('%d-0', lastEvent),
    'h', struct.pack('>BBI8I8I8', FORMAT, kind, lastEvent, previous, node), 'k', id, 'o', old, 'n', new)
  if publishedBytes == 0 then firstPublished = lastEvent end
  publishedBytes = publishedBytes + #id + #old + #new + 64
end

-- Keeps the stream within its budget. BACKLOG is the budget, then the first stamp and the bytes of each run of events.
local function trimEvents(newBudget)
  local backlog = redis.call('MGET', BACKLOG)[1] or struct.pack('>I8', 1048576)
  local budget, runs, total = newBudget or struct.unpack('>I8', backlog), {}, publishedBytes
  for at = 9, #backlog - 15, 16 do
    local first, bytes = struct.unpack('>I8I8', backlog, at)
    runs[#runs + 1], total = {first, bytes}, total + bytes
  end
  if #runs > 0 and runs[#runs][2] + publishedBytes <= budget / 8 then
    runs[#runs][2] = runs[#runs][2] + publishedBytes
  elseif publishedBytes > 0 then
    runs[#runs + 1] = {firstPublished, publishedBytes}
  end
  if total > budget and #runs > 1 then
    while total > budget and #runs > 1 do total = total - table.remove(runs, 1)[2] end
    redis.call('XTRIM', EVENTS, 'MINID', string.format('%d', runs[1][1]))
  end
  backlog = struct.pack('>I8', budget)
  for _, run in ipairs(runs) do backlog = backlog .. struct.pack('>I8I8', run[1], run[2]) end
  redis.call('SET', BACKLOG, backlog, 'PX', '120000')
  redis.call('PEXPIRE', EVENTS, '120000')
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

-- Whether a sweep has to end the value, because the server's own expiry would be untold, or would let it be evicted.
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
    guard, e.holdInClaim = struct.pack(GUARD, e.lock, e.lockUntil, e.hold, e.holdUntil), false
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
  saveClaim(e)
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
