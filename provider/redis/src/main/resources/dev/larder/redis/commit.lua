-- Applies one operation's changes to an entry and releases it. Without a token it needs the entry to be free.
-- Gives 0 if another holds the entry, -1 if the hold was lost, or else 1, whether there was a value, and the partition's
-- last event before and after.
local SET, REMOVE, ACCESS, RETIME = 1, 2, 3, 4
local token, node, action, life, ownTimeout, version, written, lock, lockLength =
  struct.unpack('>i8i8i8i8i8i8i8i8i8', ARGV[1], 2)
local e = parse(KEYS[FIRST_ENTRY], begin()[2], true)
if token == 0 then
  settle(e)
  if e.hold ~= 0 then return {0} end
elseif e.hold ~= token then
  return {-1}
end

local hadValue, eventBefore = e.start, lastEvent
if action == SET then
  if isHeard(e) then publish(e, hadValue and 1 or 0, node, payloadOf(e), ARGV[2]) end
  if life ~= UNCHANGED or not hadValue then e.deadline = life == UNCHANGED and 0 or deadlineAfter(life) end
  e.payload, e.timeout = ARGV[2], ownTimeout == 1 and life or 0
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

local eventAfter = lastEvent
e.hold, e.holdUntil = 0, 0
settle(e)
save(e)
return finish({1, hadValue and 1 or 0, eventBefore, eventAfter})
