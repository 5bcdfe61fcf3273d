-- Ends a commit early if it has only puts that hold nothing, and there is nothing to settle, index or publish. Lua builds
-- a script's functions on each call, and those of record.lua cost more than such a put.
readKeys()
local plain = not pinned and listenedUntil <= now
for i = 1, #raws - 1 do
  if not plain then break end
  local token, action, life = struct.unpack('>i8Bi8', ARGV[2 * i])
  local format, flags = FORMAT, 0
  if raws[i + 1] then format, flags = raws[i + 1]:byte(1, 2) end
  plain = token == 0 and action == SET and life ~= UNCHANGED and format == FORMAT and flags == 0
    and (raws[i + 1] or redis.call('EXISTS', KEYS[i + 3]) == 0)
end
if plain then
  for i = 1, #raws - 1 do
    local _, _, life, ownTimeout = struct.unpack('>i8Bi8B', ARGV[2 * i])
    local deadline = deadlineAfter(life)
    local header = struct.pack(HEADER, FORMAT, 0, nextStamp(), now, deadline, ownTimeout == 1 and life or 0)
    redis.call('SET', KEYS[i + 3], header .. ARGV[2 * i + 1], 'PXAT', expiryAt(deadline))
    raws[i] = raws[i + 1] and HAD_VALUE or HAD_NO_VALUE
  end
  -- The outcomes have taken the strings' places. A lone number is cheaper to send than a table.
  raws[#raws] = nil
  return finish(#raws == 1 and raws[1] or raws)
end
