-- The start of a commit. Its entries all change on the same terms, and for a set each has its payload in ARGV.
-- The ticket of a load is its version, and that of a write is the time at which it was prepared, or 0.
-- A lone number in reply is the outcome of them all.
local SET, REMOVE, ACCESS, SET_TIMEOUT = 1, 2, 3, 4
local HOLD_LOST, HELD_BY_ANOTHER, APPLIED, REMOVED_VALUE, SUPERSEDED = 0, 1, 2, 3, 4
local WRITE, LOAD = 1, 2
local node, token, action, cause, ttl, ownTimeout, ticket, lock, lockLength =
  struct.unpack('>i8i8i8i8i8i8i8i8i8', ARGV[1], ARGUMENTS)
local timeout, prepared = ownTimeout == 1 and ttl or 0, ticket ~= 0 and ticket or now

-- The fast path, for a commit in which no rule of commit.lua would find anything to do: each key is absent or a whole
-- record without flags, none is held, and nothing is to be indexed or published. Such a commit returns from this file,
-- because Lua builds a script's functions on each call, and building those that follow costs more than a put.
local plain = token == 0 and cause == WRITE and not pinned and (action == REMOVE or (action == SET and ttl ~= UNCHANGED))
if plain then
  -- Every record with flags is in the index, so without one a bulk set need not copy the old values into Lua.
  readKeys(action == SET and #KEYS > FIRST_ENTRY and redis.call('EXISTS', DEADLINES, CLAIMS) == 0)
  local records, allShort, byte = 0, true, string.byte
  plain = listenedUntil <= now
  for i = 2, #raws do
    local raw = raws[i]
    if raw then
      local format, flags = byte(raw, 1, 2)
      plain = plain and format == FORMAT and flags == 0 and #raw >= HEADER_END
      records, allShort = records + 1, allShort and #raw <= HEADER_END + SHORT_PAYLOAD
    end
  end
  -- The hold on a short record is never in a claim, and a new version or none is enough to outdate its loads.
  plain = plain
    and ((records == #raws - 1 and allShort) or records == redis.call('EXISTS', CLAIMS, unpack(KEYS, FIRST_ENTRY)))
end

if plain and action == SET then
  -- A version has to be new only for its own key, so one header serves all. MSET cannot give keys an expiry.
  local deadline = deadlineAfter(ttl, prepared)
  local header, expiry = struct.pack(HEADER, FORMAT, 0, nextStamp(), prepared, deadline, timeout), expiryAt(deadline)
  local call, keys, payloads = redis.call, KEYS, ARGV
  for i = 2, #payloads do call('SET', keys[FIRST_ENTRY + i - 2], header .. payloads[i], 'PXAT', expiry) end
  saveState()
  return APPLIED
elseif plain then
  local removed = redis.call('DEL', unpack(KEYS, FIRST_ENTRY))
  if removed == 0 or removed == #raws - 1 then return removed == 0 and APPLIED or REMOVED_VALUE end
  local outcomes = {}
  for i = 2, #raws do outcomes[i - 1] = raws[i] and REMOVED_VALUE or APPLIED end
  return outcomes
end
