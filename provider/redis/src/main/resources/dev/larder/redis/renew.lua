-- Prolongs a hold, unless it has ended.
local token, length = struct.unpack('>i8i8', ARGV[1], 2)
local e = parse(KEYS[FIRST_ENTRY], begin()[2], true)
if e.hold == token then
  e.holdUntil = now + length
  save(e)
end
return 0
