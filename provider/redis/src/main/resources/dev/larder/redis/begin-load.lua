-- Gives a stamp for a load, and the time. The load may be stored for as long as the key's record lasts with a version
-- no higher than that stamp, so an absent key gets a record without a value, which any write, remove or clear replaces.
local window = struct.unpack('>i8', ARGV[1], 2)
local raws, entries = begin(), {}
for i = 2, #raws do entries[i - 1] = parse(KEYS[i + 2], raws[i], true) end
for _, e in ipairs(entries) do
  settle(e)
  if e.version == 0 then e.version = nextStamp() end
  if not e.start then e.deadline, e.changed = now + window, true end
  if e.changed then save(e) end
end
return finish({nextStamp(), now})
