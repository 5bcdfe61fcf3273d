-- Prolongs the holds that have not ended.
local token, length = struct.unpack('>i8i8', ARGV[1], ARGUMENTS)
for _, e in ipairs(readEntries()) do
  if e.hold == token then
    setHold(e, token, length)
    save(e)
  end
end
return finish(0)
