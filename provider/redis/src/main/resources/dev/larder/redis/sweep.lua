-- Ends what has run out in these entries, and puts those in the index, and only those, that belong there.
for _, e in ipairs(readEntries(true)) do
  if not e.indexed then redis.call('ZREM', DEADLINES, idOf(e.key)) end
  settle(e)
  if e.changed or (e.start and not e.indexed and needsSweep(e)) then save(e) end
end
return finish(0)
