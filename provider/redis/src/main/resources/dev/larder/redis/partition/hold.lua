-- Holds entries for one operation, in order, and stops at one that it cannot have. Gives the time, the last event, and
-- for each entry that it holds what the operation may ask about.
-- again: the caller has looked at the entries, so it must still have them. writing: its writer runs next.
-- queues: it has waited long, and no other may take the entry before it. inRecord: the claim will not do.
local token, length, again, writing, queues, inRecord = struct.unpack('>i8i8i8i8i8i8', ARGV[1], ARGUMENTS)
local PLACE_IN_LINE = 100000
local reply = {now, 0}
for i, e in ipairs(readEntries()) do
  if e.hold ~= token then
    if again == 1 then break end
    expireIfDue(e)
    local isNext = not e.waiter or e.waiter.token == token
    if e.hold ~= 0 or not isNext then
      if queues == 1 and isNext then e.waiter = {token = token, ends = now + PLACE_IN_LINE} end
      save(e)
      break
    end
    e.waiter = false
  end
  if e.version == 0 then e.version = nextStamp() end
  if writing == 1 then e.writing = true end
  if writing == 1 or inRecord == 1 then e.changed = true end
  setHold(e, token, length)
  save(e)
  reply[4 * i - 1], reply[4 * i], reply[4 * i + 1] = again == 0 and e.start and e.raw, e.version, e.lock
  reply[4 * i + 2] = (e.timeout ~= 0 or outlivesDeadline(e)) and 1 or 0
end
reply[2] = lastEvent
return finish(reply)
