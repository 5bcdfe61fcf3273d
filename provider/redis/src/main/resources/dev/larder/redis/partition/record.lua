-- How records are read and judged; docs/redis-format.md has the bytes.
local GUARD, GUARD_END = '>I8I8I8I8', 66
local INDEXED, GUARDED, CLEARED, WRITING = 1, 2, 4, 8

local function idOf(key) return key:sub(#STATE - 3) end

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

local function isLive(e)
  return (e.start or e.payload) and not e.cleared and not (e.writing and e.holdUntil <= now)
    and (e.deadline == 0 or now < e.deadline or now < e.lockUntil)
end

-- Whether a read takes the value. One from the future was written before the clock was set back, so its age is unknown.
local function satisfies(e, maxAge, leastVersion)
  return isLive(e) and e.version >= leastVersion
    and (maxAge == FOREVER or (e.written <= now and now - e.written < maxAge))
end
