-- Ends what has run out in these entries, and puts those in the index, and only those, that belong there.
for _, e in ipairs(readEntries()) do
  if not e.indexed then redis.call('ZREM', DEADLINES, idOf(e.key)) end
  if e.claim and not e.load then outdateLoads(e) end
  expireIfDue(e)
  if e.start and not e.indexed and needsSweep(e) then e.changed = true end
  save(e)
end
return finish(0)
