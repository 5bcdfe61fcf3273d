-- Takes entries for one operation, in order, and stops at one that is held. Gives the time, the last event, and for each
-- entry that it took what the operation may ask about.
local token, length = struct.unpack('>i8i8', ARGV[1], 2)
local reply = {now, 0}
for i, e in ipairs(readEntries(true)) do
  settle(e)
  if e.hold ~= 0 then break end
  if e.version == 0 then e.version = nextStamp() end
  e.hold, e.holdUntil = token, now + length
  save(e)
  reply[4 * i - 1], reply[4 * i], reply[4 * i + 1] = e.start and e.raw, e.version, e.lock
  reply[4 * i + 2] = (e.timeout ~= 0 or outlivesDeadline(e)) and 1 or 0
end
reply[2] = lastEvent
return finish(reply)
