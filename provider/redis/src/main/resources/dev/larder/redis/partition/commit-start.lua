-- The start of a commit. Its entries all change on the same terms, and for a set each has its payload in ARGV.
-- The ticket of a load is its version, and that of a write is the time at which it was prepared, or 0.
-- A lone number in reply is the outcome of them all.
local KEEP, SET, REMOVE, ACCESS, SET_TIMEOUT = 0, 1, 2, 3, 4
local HOLD_LOST, HELD_BY_ANOTHER, APPLIED, REMOVED_VALUE, SUPERSEDED = 0, 1, 2, 3, 4
local READ, WRITE, LOAD = 0, 1, 2
local node, token, action, cause, ttl, ownTimeout, ticket, lock, lockLength =
  struct.unpack('>i8i8i8i8i8i8i8i8i8', ARGV[1], ARGUMENTS)

-- The version, time of writing, deadline and own timeout of a value that is set. A version has to be new only for its
-- own key, so one serves all.
local function newHeader(version, written)
  written = written ~= 0 and written or now
  return version, written, deadlineAfter(ttl, written), ownTimeout == 1 and ttl or 0
end

-- Whether no rule of commit.lua would find anything to do: each key is absent or a whole record without flags, none has
-- a claim, and nothing is to be indexed or published.
local function allPlain()
  -- Every record with flags is in the index, so without one a bulk set need not copy the old values into Lua.
  readKeys(action == SET and #KEYS > FIRST_ENTRY and redis.call('EXISTS', DEADLINES, CLAIMS) == 0)
  if pinned or now < listenedUntil then return false end
  if #raws == 1 then return true end
  local records, byte = 0, string.byte
  for i = 2, #raws do
    local raw = raws[i]
    if raw then
      local format, flags = byte(raw, 1, 2)
      if format ~= FORMAT or flags ~= 0 or #raw < HEADER_END then return false end
      records = records + 1
    end
  end
  if records < #raws - 1 and records < redis.call('EXISTS', unpack(KEYS, FIRST_ENTRY)) then return false end
  if redis.call('EXISTS', CLAIMS) == 1 then
    for i = FIRST_ENTRY, #KEYS do
      if findClaim(KEYS[i]) then return false end
    end
  end
  return true
end

-- Such a commit skips the rest. Lua builds a script's functions on each call, and those of record.lua cost more than a put.
if token == 0 and cause == WRITE and action == SET and ttl ~= UNCHANGED and allPlain() then
  local version, written, deadline, timeout = newHeader(nextStamp(), ticket)
  local header, expiry = struct.pack(HEADER, FORMAT, 0, version, written, deadline, timeout), expiryAt(deadline)
  local call, keys, payloads = redis.call, KEYS, ARGV
  for i = 2, #payloads do call('SET', keys[FIRST_ENTRY + i - 2], header .. payloads[i], 'PXAT', expiry) end
  saveState()
  return APPLIED
elseif token == 0 and cause == WRITE and action == REMOVE and allPlain() then
  local removed = redis.call('DEL', unpack(KEYS, FIRST_ENTRY))
  if removed == 0 or removed == #raws - 1 then return removed == 0 and APPLIED or REMOVED_VALUE end
  local outcomes = {}
  for i = 2, #raws do outcomes[i - 1] = raws[i] and REMOVED_VALUE or APPLIED end
  return outcomes
end
