-- Ends the entries' locks and loads, drops their values whatever their format, and gives how many it dropped. A held
-- value is hidden instead, and goes with whatever its holder commits, as if that operation had ended just before.
local keepsItems, publishes = struct.unpack('>i8i8', ARGV[1], ARGUMENTS)
pcall(readKeys)
local dropped, anyClaims = 0, redis.call('EXISTS', CLAIMS) == 1
for i = FIRST_ENTRY, #KEYS do
  local readable, e = pcall(parse, KEYS[i], raws[i - FIRST_ENTRY + 2], true)
  if not readable then
    e = parse(KEYS[i], false, false)
    e.indexed = true
  end
  if anyClaims then readClaim(e) end
  endLock(e)
  outdateLoads(e)
  if keepsItems == 1 and isItem(e) then
    expireIfDue(e)
  else
    if isLive(e) then
      dropped = dropped + 1
      if publishes == 1 then publish(e, REMOVED, 0) end
    end
    if e.holdUntil <= now then endHold(e) end
    e.cleared, e.changed = true, true
    expireIfDue(e)
  end
  save(e)
end
return finish(dropped)
