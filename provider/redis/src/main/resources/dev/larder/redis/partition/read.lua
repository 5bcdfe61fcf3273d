-- Gives the time and the last stamp, and for each entry its record and time left, or a null and a zero.
-- A hit is renewed by the given ttl. With UNCHANGED this writes nothing, and needs only state.lua and record.lua.
local maxAge, leastVersion, mostVersion, ttl = struct.unpack('>i8i8i8i8', ARGV[1], ARGUMENTS)
readKeys()
local entries = {}
for i = 2, #raws do entries[i - 1] = parse(KEYS[FIRST_ENTRY + i - 2], raws[i], false) end

local reply = {now, stamp}
for i, e in ipairs(entries) do
  local raw, timeLeft = false, 0
  if satisfies(e, maxAge, leastVersion) and e.version <= mostVersion then
    raw = e.raw
    if ttl ~= UNCHANGED then
      local slide = renew(e, ttl)
      if e.changed then
        readClaim(e)
        expireIfDue(e)
        save(e, slide)
      end
    end
    if isLive(e) then timeLeft = e.deadline == 0 and FOREVER or math.max(0, e.deadline - now) end
  end
  reply[2 * i + 1], reply[2 * i + 2] = raw, timeLeft
end
return ttl == UNCHANGED and reply or finish(reply)
