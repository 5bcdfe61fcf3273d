-- Prolongs the claims of a load that is still running. A length of zero ends them, unless a later load has begun.
local ticket, length = struct.unpack('>i8i8', ARGV[1], ARGUMENTS)
for _, e in ipairs(readEntries()) do
  if e.load and e.load.ticket == ticket then
    if length == 0 then outdateLoads(e) else e.load.ends = now + length end
    save(e)
  end
end
return finish(0)
