-- How claims are read and written. That of a load is kept a while past its end, in case its node has only paused.
local CLAIM, LOAD_GRACE = '>I8I8I8I8I8I8I8I8I8I8', 10000000

-- A claim has what must change without the value being written again: a hold on a long record, the next in line for the
-- hold, and the running loads. A hold there is void once the record has another version.
local function readClaim(e)
  -- Members start with the id behind its length, so a range finds each.
  local id = idOf(e.key)
  local start = '[' .. struct.pack('>I2', #id) .. id
  e.claim = redis.call('ZRANGE', CLAIMS, start, start .. '\255', 'BYLEX')[1]
  if not e.claim then return end
  local hold, holdUntil, heldVersion, waiter, waiterUntil, ticket, firstTicket, loader, lead, loadUntil =
    struct.unpack(CLAIM, e.claim, #e.claim - 79)
  if hold ~= 0 and e.hold == 0 and (e.version == heldVersion or e.version == 0) then
    e.hold, e.holdUntil, e.holdInClaim, e.version = hold, holdUntil, true, heldVersion
  end
  e.waiter = now < waiterUntil and {token = waiter, ends = waiterUntil}
  e.load = now < loadUntil + LOAD_GRACE and
    {ticket = ticket, firstTicket = firstTicket, node = loader, lead = lead, ends = loadUntil}
end

local function saveClaim(e)
  local claim
  if e.holdInClaim or e.waiter or e.load then
    local id, waiter, load = idOf(e.key), e.waiter or {}, e.load or {}
    claim = struct.pack('>I2', #id) .. id .. struct.pack(CLAIM,
      e.holdInClaim and e.hold or 0, e.holdInClaim and e.holdUntil or 0, e.version, waiter.token or 0, waiter.ends or 0,
      load.ticket or 0, load.firstTicket or 0, load.node or 0, load.lead or 0, load.ends or 0)
  end
  if claim == e.claim then return end
  if claim then redis.call('ZADD', CLAIMS, '0', claim) end
  if e.claim then redis.call('ZREM', CLAIMS, e.claim) end
  e.claim = claim
end

local function readEntries()
  readKeys()
  local entries, anyClaims = {}, redis.call('EXISTS', CLAIMS) == 1
  for i = 2, #raws do
    entries[i - 1] = parse(KEYS[FIRST_ENTRY + i - 2], raws[i], true)
    if anyClaims then readClaim(entries[i - 1]) end
  end
  return entries
end
