-- The start of a commit. Its entries all change on the same terms, and for a set each has its payload in ARGV.
-- A lone number in reply is the outcome of them all.
local node, token, action, life, ownTimeout, version, written, lock, lockLength =
  struct.unpack('>i8i8i8i8i8i8i8i8i8', ARGV[1], 2)
local timeout = ownTimeout == 1 and life or 0

-- Whether there is nothing to settle, index or publish: each key is absent, or a whole record without flags.
local function allPlain()
  readKeys()
  if pinned or now < listenedUntil then return false end
  local records, byte = 0, string.byte
  for i = 2, #raws do
    local raw = raws[i]
    if raw then
      local format, flags = byte(raw, 1, 2)
      if format ~= FORMAT or flags ~= 0 or #raw < HEADER_END then return false end
      records = records + 1
    end
  end
  return records == #raws - 1 or records == redis.call('EXISTS', unpack(KEYS, FIRST_ENTRY))
end

-- Such a commit ends here. Lua builds a script's functions on each call, and those of record.lua cost more than a put.
if token == 0 and action == SET and life ~= UNCHANGED and allPlain() then
  -- A version has to be new only for its own key, so one header serves all. MSET cannot give keys an expiry.
  local deadline = deadlineAfter(life)
  local header, expiry = struct.pack(HEADER, FORMAT, 0, nextStamp(), now, deadline, timeout), expiryAt(deadline)
  local call, keys, payloads = redis.call, KEYS, ARGV
  for i = 2, #raws do call('SET', keys[i + 2], header .. payloads[i], 'PXAT', expiry) end
  return finish(APPLIED)
elseif token == 0 and action == REMOVE and allPlain() then
  local removed = redis.call('DEL', unpack(KEYS, FIRST_ENTRY))
  if removed == 0 then return APPLIED end
  if removed == #raws - 1 then return REMOVED_VALUE end
  local outcomes = {}
  for i = 2, #raws do outcomes[i - 1] = raws[i] and REMOVED_VALUE or APPLIED end
  return outcomes
end
