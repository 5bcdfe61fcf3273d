-- The rest of a commit: applies the change to each entry and releases it.
-- Gives an outcome for each entry, and then the partition's last event before and after the last change.
local entries, reply = readEntries(true), {}
local eventBefore, eventAfter = 0, 0

-- A change without a token needs the entry to be free.
local function commit(e, payload)
  if token == 0 then
    settle(e)
    if e.hold ~= 0 then return HELD_BY_ANOTHER end
  elseif e.hold ~= token then
    return HOLD_LOST
  end

  local hadValue = e.start
  eventBefore = lastEvent
  if action == SET then
    if isHeard(e) then publish(e, hadValue and 1 or 0, node, payloadOf(e), payload) end
    if life ~= UNCHANGED or not hadValue then e.deadline = life == UNCHANGED and 0 or deadlineAfter(life) end
    e.payload, e.timeout = payload, timeout
    e.version, e.written = version ~= 0 and version or nextStamp(), written ~= 0 and written or now
    e.lock, e.lockUntil = 0, 0
  elseif action == REMOVE then
    if hadValue and isHeard(e) then publish(e, 2, node, payloadOf(e)) end
    dropValue(e)
    e.lock, e.lockUntil = 0, 0
  elseif action == ACCESS and hadValue and not outlivesDeadline(e) then
    e.deadline = deadlineAfter(lifeOnAccess(e, life))
  elseif action == RETIME and hadValue then
    e.deadline, e.timeout = deadlineAfter(life), life
  end
  if lock ~= UNCHANGED then e.lock, e.lockUntil = lock, lock ~= 0 and now + lockLength or 0 end
  eventAfter = lastEvent

  e.hold, e.holdUntil = 0, 0
  settle(e)
  save(e)
  return action == REMOVE and hadValue and REMOVED_VALUE or APPLIED
end

for i = 1, #entries do reply[i] = commit(entries[i], ARGV[i + 1]) end
reply[#entries + 1], reply[#entries + 2] = eventBefore, eventAfter
return finish(reply)
