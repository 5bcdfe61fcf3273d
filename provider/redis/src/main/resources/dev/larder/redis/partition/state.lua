-- The start of every script: the clock, the partition's state, and what even the shortest write needs.
-- KEYS are the partition's own keys, then entries. ARGV[1] is the cache's settings and, from ARGUMENTS on, the script's
-- packed integers. Times are microseconds of the server's clock, and 0 is "none". A script that fails keeps its earlier
-- writes, so each one reads and checks everything before it writes.
local STATE, DEADLINES, EVENTS, BACKLOG, CLAIMS, FIRST_ENTRY = KEYS[1], KEYS[2], KEYS[3], KEYS[4], KEYS[5], 6
local FORMAT, HEADER, HEADER_END, SHORT_PAYLOAD = 1, '>BBI8I8I8i8', 34, 128
local UNCHANGED, FOREVER = -1, -2

-- A cache with eviction off is "pinned": its entries have no expiry on the server, so volatile-lru cannot evict them.
local pinned, atMost, ARGUMENTS = struct.unpack('>Bi8', ARGV[1])
pinned = pinned == 1
local time = redis.call('TIME')
local now = time[1] * 1000000 + time[2]
local stamp, listenedUntil, lastEvent, stateChanged = 0, 0, 0, false

local function checkFormat(raw)
  if #raw > 0 and raw:byte(1) ~= FORMAT then error({err = 'LARDERFORMAT ' .. raw:byte(1)}) end
end

-- Reads the state and, unless that is all that is wanted, the entries' strings into raws from index 2 on.
local raws
local function readKeys(stateAlone)
  if raws and #raws > 1 then return end
  raws = redis.call('MGET', STATE, unpack(KEYS, FIRST_ENTRY, stateAlone and 0 or #KEYS))
  if raws[1] then
    checkFormat(raws[1])
    if #raws[1] == 25 then stamp, listenedUntil, lastEvent = struct.unpack('>I8I8I8', raws[1], 2) end
  end
end

local function saveState()
  if not stateChanged then return end
  local state = struct.pack('>BI8I8I8', FORMAT, stamp, listenedUntil, lastEvent)
  if pinned then
    redis.call('SET', STATE, state)
  elseif raws[1] and raws[1]:byte(6) == state:byte(6) then
    -- This byte of the stamp changes every 17 seconds. Keeping an expiry is cheaper than setting one.
    redis.call('SET', STATE, state, 'KEEPTTL')
  else
    redis.call('SET', STATE, state, 'EX', '86400')
  end
end

-- Stamps follow the clock, so they do not repeat even if the state is lost.
local function nextStamp()
  stamp, stateChanged = stamp < now and now or stamp + 1, true
  return stamp
end

local function deadlineAfter(ttl, written)
  local deadline = ttl == FOREVER and 0 or now + ttl
  if atMost ~= FOREVER and (deadline == 0 or deadline > written + atMost) then return written + atMost end
  return deadline
end

-- The last millisecond in which the server may show a key with this deadline. Without one it is in the year 2200,
-- because volatile-lru evicts only keys that have an expiry.
local function expiryAt(deadline)
  return deadline == 0 and '7258118400000' or string.format('%d', math.floor(deadline / 1000) - 1)
end
