-- Gives a ticket for a load, and for each entry what the load should do. It may be stored for as long as its claim and
-- the key's record last, so an absent key gets a record without a value, which any write, remove or clear replaces.
local node, length, window, loadTimeout, maxAge, leastVersion = struct.unpack('>i8i8i8i8i8i8', ARGV[1], ARGUMENTS)
local GRANTED, FOUND, ELSEWHERE = 0, 1, 2

-- Whether to wait for another node's load. While the key is held or locked, that load may be waiting for the caller.
local function isShared(e)
  local load = e.load
  if not load or load.node == node or load.ends <= now or e.hold ~= 0 or e.lock ~= 0 then return false end
  local age = math.max(0, now - (load.ticket - load.lead))
  return e.version ~= 0 and e.version < load.ticket and load.ticket >= leastVersion
    and (loadTimeout == FOREVER or age < loadTimeout) and (maxAge == FOREVER or age < maxAge)
end

local entries, reply = readEntries(), {0}
local version, ticket = nextStamp(), nextStamp()
for i, e in ipairs(entries) do
  expireIfDue(e)
  if satisfies(e, maxAge, leastVersion) then
    reply[i + 1] = FOUND
  elseif isShared(e) then
    reply[i + 1] = ELSEWHERE
  else
    if e.version == 0 then e.version = version end
    if not e.start then e.deadline, e.changed = now + window, true end
    -- A ticket is the time of its load's start, but for the lead that stamps have after the clock was set back.
    local earlier = e.load or {firstTicket = ticket, lead = 0}
    e.load = {ticket = ticket, firstTicket = earlier.firstTicket, node = node,
      lead = math.max(earlier.lead, ticket - now), ends = now + length}
    reply[i + 1] = GRANTED
  end
  save(e)
end
reply[1] = ticket
return finish(reply)
