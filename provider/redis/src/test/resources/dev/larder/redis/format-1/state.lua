-- The start of every script: the clock, the partition's state, and the expiry of keys on the server.
-- KEYS are the partition's state, deadlines and events, then entries. ARGV[1] is an options byte and packed integers.
-- Times are microseconds of the server's clock, and 0 is "none". A script that fails keeps its earlier writes, so each
-- one reads and checks everything before it writes.
local STATE, DEADLINES, EVENTS, FIRST_ENTRY = KEYS[1], KEYS[2], KEYS[3], 4
local FORMAT, HEADER, GUARD, HEADER_END, GUARD_END = 1, '>BBI8I8I8i8', '>I8I8I8I8', 34, 66
local INDEXED, GUARDED, CLEARED = 1, 2, 4
local SET, REMOVE, ACCESS, RETIME = 1, 2, 3, 4
local HOLD_LOST, HELD_BY_ANOTHER, APPLIED, REMOVED_VALUE = 0, 1, 2, 3
local UNCHANGED, FOREVER = -1, -2
local GRACE = 60000000

local pinned = ARGV[1]:byte(1) == 1
local time = redis.call('TIME')
local now = time[1] * 1000000 + time[2]
local stamp, listenedUntil, lastEvent, stateChanged = 0, 0, 0, false

local function checkFormat(raw)
  if #raw > 0 and raw:byte(1) ~= FORMAT then error({err = 'LARDERFORMAT ' .. raw:byte(1)}) end
end

-- Reads the state, and the entries' strings into raws from index 2 on.
local raws
local function readKeys()
  if raws then return end
  raws = redis.call('MGET', STATE, unpack(KEYS, FIRST_ENTRY))
  if raws[1] then
    checkFormat(raws[1])
    if #raws[1] == 25 then stamp, listenedUntil, lastEvent = struct.unpack('>I8I8I8', raws[1], 2) end
  end
end

local function finish(reply)
  if stateChanged then redis.call('SET', STATE, struct.pack('>BI8I8I8', FORMAT, stamp, listenedUntil, lastEvent)) end
  return reply
end

-- Stamps follow the clock, so they do not repeat even if the state is lost.
local function nextStamp()
  stamp, stateChanged = stamp < now and now or stamp + 1, true
  return stamp
end

local function deadlineAfter(life) return life == FOREVER and 0 or now + life end

-- The last millisecond in which the server may show a key with this deadline. Without one it is in the year 2200,
-- because volatile-lru evicts only keys that have an expiry.
local function expiryAt(deadline)
  return deadline == 0 and '7258118400000' or string.format('%d', math.floor(deadline / 1000) - 1)
end
