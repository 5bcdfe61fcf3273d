-- The rest of a commit: applies the change to each entry and releases it.
-- Gives an outcome for each entry, and then the partition's last event before and after the last change.
local entries, reply = readEntries(), {}
local eventBefore, eventAfter = 0, 0

-- A load needs its claim, and the record that it began with.
local function acceptsLoad(e)
  return e.lock == 0 and e.load and e.load.firstTicket <= ticket and e.version ~= 0 and e.version < ticket
end

local function set(e, payload)
  -- The server has evicted the held entry, and with it the deadline to keep.
  if ttl == UNCHANGED and not e.start then return end
  publish(e, e.start and UPDATED or CREATED, node, payload)
  if cause == LOAD then
    e.version, e.written = ticket, ticket - e.load.lead
  else
    e.version, e.written = nextStamp(), prepared
  end
  if ttl ~= UNCHANGED then e.deadline = deadlineAfter(ttl, e.written) end
  e.timeout = timeout
  e.payload, e.changed = payload, true
end

-- A change without a token needs the entry to be free.
local function commit(e, payload)
  if token == 0 then
    expireIfDue(e)
    if e.hold ~= 0 then
      save(e)
      return HELD_BY_ANOTHER
    end
  elseif e.hold ~= token then
    return HOLD_LOST
  end
  endHold(e)

  local outcome, slide = APPLIED, false
  eventBefore = lastEvent
  if cause == LOAD and not acceptsLoad(e) then
    outcome = SUPERSEDED
  elseif action == SET then
    set(e, payload)
    endLock(e)
  elseif action == REMOVE then
    if e.start then
      publish(e, REMOVED, node)
      outcome = REMOVED_VALUE
      dropValue(e)
      -- A header stays, so that a later load that is running may still be stored.
      if cause == LOAD and e.load then e.version, e.deadline = ticket, e.load.ends + GRACE end
    elseif e.raw then
      dropValue(e)
    end
    endLock(e)
  elseif action == ACCESS and e.start then
    slide = renew(e, ttl)
  elseif action == SET_TIMEOUT and e.start then
    e.deadline, e.timeout, e.changed = deadlineAfter(ttl, e.written), ttl, true
  end
  if lock ~= UNCHANGED then e.lock, e.lockUntil, e.changed = lock, lock ~= 0 and now + lockLength or 0, true end
  eventAfter = lastEvent

  if cause == WRITE then outdateLoads(e) end
  expireIfDue(e)
  save(e, slide)
  return outcome
end

for i = 1, #entries do reply[i] = commit(entries[i], ARGV[i + 1]) end
reply[#entries + 1], reply[#entries + 2] = eventBefore, eventAfter
return finish(reply)
