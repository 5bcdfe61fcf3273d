-- How records are read, judged and written.
local function idOf(key) return key:sub(#STATE - 3) end

-- A key without a value keeps its header in a list of one, which plain reads and scans for strings pass over.
-- A record that is cut short counts as absent, so that a write repairs it.
local function parse(key, raw, vacantToo)
  local e = {key = key, raw = raw, version = 0, written = 0, deadline = 0, timeout = 0, lock = 0, lockUntil = 0,
    hold = 0, holdUntil = 0, start = false, payload = false, indexed = false, cleared = false, changed = false}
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
  e.indexed, e.cleared = bit.band(flags, INDEXED) ~= 0, bit.band(flags, CLEARED) ~= 0
  if guarded then
    e.lock, e.lockUntil, e.hold, e.holdUntil = struct.unpack(GUARD, header, HEADER_END + 1)
  elseif e.indexed then
    e.deadline = math.max(e.deadline, tonumber(redis.call('ZSCORE', DEADLINES, idOf(key))) or 0)
  end
  return e
end

local function readEntries(vacantToo)
  local entries = {}
  readKeys()
  for i = 2, #raws do entries[i - 1] = parse(KEYS[i + 2], raws[i], vacantToo) end
  return entries
end

local function payloadOf(e) return e.payload or (e.start and e.raw:sub(e.start)) end

local function isLive(e)
  return (e.start or e.payload) and not e.cleared and (e.deadline == 0 or now < e.deadline or now < e.lockUntil)
end

local function dropValue(e)
  e.start, e.payload, e.deadline, e.timeout, e.changed = false, false, 0, 0, true
end

local function isHeard(e) return now < listenedUntil and e.key:byte(#STATE - 3) ~= 113 end -- A page's id starts with q.

-- Each event names the one before it, so a reader can tell a gap of any cause.
local function publish(e, kind, node, old, new)
  local previous = lastEvent
  lastEvent = nextStamp()
  old, new = old or '', new or ''
  local most = math.max(2, math.min(100000, math.floor(67108864 / (#old + #new + 1))))
  redis.call('XADD', EVENTS, 'MAXLEN', '~', string.format('%d', most), string.format('%d-0', lastEvent),
    'h', struct.pack('>BBI8I8I8', FORMAT, kind, lastEvent, previous, node), 'k', idOf(e.key), 'o', old, 'n', new)
  redis.call('PEXPIRE', EVENTS, '120000')
end

-- Ends what has run out. Nothing happens to a value while it is held.
local function settle(e)
  if e.lock ~= 0 and e.lockUntil <= now then e.lock, e.lockUntil, e.changed = 0, 0, true end
  if e.hold ~= 0 then
    if now < e.holdUntil then return end
    e.hold, e.holdUntil, e.changed = 0, 0, true
  end
  if e.cleared then
    dropValue(e)
    e.version, e.lock, e.lockUntil, e.cleared = 0, 0, 0, false
  elseif (e.start or e.payload) and not isLive(e) then
    if isHeard(e) then publish(e, 3, 0, payloadOf(e)) end
    dropValue(e)
  end
end

-- Whether a sweep has to end the value, because the server's own expiry would be untold, or would let it be evicted.
local function needsSweep(e) return e.deadline ~= 0 and (pinned or isHeard(e)) end

-- A slide is how far each read will move the deadline from now on.
local function save(e, slide)
  local payload = payloadOf(e)
  local guardedUntil = math.max(e.lockUntil, e.holdUntil)
  local due, flags, guard, expiry = false, 0, '', false
  if guardedUntil > 0 then
    due, flags = guardedUntil, INDEXED + GUARDED + (e.cleared and CLEARED or 0)
    guard = struct.pack(GUARD, e.lock, e.lockUntil, e.hold, e.holdUntil)
  elseif payload and (slide or needsSweep(e)) then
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
    redis.call('ZADD', DEADLINES, string.format('%d', due), idOf(e.key))
  elseif e.indexed then
    redis.call('ZREM', DEADLINES, idOf(e.key))
  end
end

-- What a read renews an entry by, given the policy's life for an access, which is not UNCHANGED.
local function lifeOnAccess(e, life) return e.timeout ~= 0 and e.timeout or life end

-- Whether only its lock keeps the value. A read does not give it new life.
local function outlivesDeadline(e) return e.lock ~= 0 and e.deadline ~= 0 and e.deadline <= now end
