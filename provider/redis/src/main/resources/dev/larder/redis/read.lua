-- Gives for each entry its record, age and time left, or a null and two zeros. A hit is renewed by the given life.
local maxAge, leastVersion, mostVersion, life = struct.unpack('>i8i8i8i8', ARGV[1], 2)

-- A later deadline goes to the index alone, since a write to the record would end every node's local copy.
local function renew(e)
  local by = lifeOnAccess(e, life)
  local deadline = deadlineAfter(by)
  if deadline == e.deadline or outlivesDeadline(e) then return end
  local later = deadline ~= 0 and e.deadline ~= 0 and deadline > e.deadline
  e.deadline = deadline
  if later and e.indexed and e.lock == 0 and e.hold == 0 then
    redis.call('ZADD', DEADLINES, string.format('%d', deadline), idOf(e.key))
    if not pinned and redis.call('PEXPIRETIME', e.key) * 1000 < deadline + GRACE / 2 then
      redis.call('PEXPIREAT', e.key, expiryAt(deadline + by + GRACE))
    end
  else
    settle(e)
    save(e, by > 0 and by)
  end
end

local reply = {}
for i, e in ipairs(readEntries(false)) do
  local raw, age, timeLeft = false, math.max(0, now - e.written), 0
  if isLive(e) and age < maxAge and leastVersion <= e.version and e.version <= mostVersion then
    raw = e.raw
    if life ~= UNCHANGED then renew(e) end
    if isLive(e) then timeLeft = e.deadline == 0 and FOREVER or math.max(0, e.deadline - now) end
  end
  reply[3 * i - 2], reply[3 * i - 1], reply[3 * i] = raw, raw and age or 0, timeLeft
end
return finish(reply)
