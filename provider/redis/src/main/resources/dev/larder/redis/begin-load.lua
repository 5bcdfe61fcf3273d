-- Gives a stamp for a load, and the time. The load may be stored for as long as the key's record lasts with a version
-- below that stamp, so an absent key gets a record without a value, which any write, remove or clear replaces.
local window = struct.unpack('>i8', ARGV[1], 2)
for _, e in ipairs(readEntries(true)) do
  settle(e)
  if e.version == 0 then e.version = nextStamp() end
  if not e.start then e.deadline, e.changed = now + window, true end
  if e.changed then save(e) end
end
return finish({nextStamp(), now})
