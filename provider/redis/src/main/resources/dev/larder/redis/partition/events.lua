-- Keeps events being published, and gives whether that starts now, the last event, and those after a position.
local LEASE = 30000000
local position, most, budget = struct.unpack('>i8i8i8', ARGV[1], ARGUMENTS)
readKeys()
local starts = listenedUntil <= now
if starts then
  redis.call('DEL', EVENTS, BACKLOG)
  lastEvent = nextStamp()
end
if listenedUntil < now + LEASE - 5000000 or position == 0 then
  listenedUntil, stateChanged = now + LEASE, true
  redis.call('XTRIM', EVENTS, 'MINID', string.format('%d', now - 2 * LEASE))
  trimEvents(budget)
end
local reply = {starts and 1 or 0, lastEvent}
if position > 0 and position ~= lastEvent then
  for _, event in ipairs(redis.call('XRANGE', EVENTS, string.format('%d', position + 1), '+', 'COUNT', most)) do
    local fields = event[2]
    reply[#reply + 1] = {fields[2] or '', fields[4] or '', fields[6] or '', fields[8] or ''}
  end
end
return finish(reply)
