-- Prolongs a hold, unless it has ended.
local token, length = struct.unpack('>i8i8', ARGV[1], 2)
local e = readEntries(true)[1]
if e.hold == token then
  e.holdUntil = now + length
  save(e)
end
return 0
