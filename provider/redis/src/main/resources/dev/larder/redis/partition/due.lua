-- Gives the time, the last stamp, the time until the next sweep is needed or FOREVER, how many entries need one now,
-- their ids, and then the ids of some others in the index.
local most, sample = struct.unpack('>i8i8', ARGV[1], ARGUMENTS)
readKeys()
local due = redis.call('ZRANGE', DEADLINES, '-inf', string.format('%d', now), 'BYSCORE', 'LIMIT', '0', most)
local first = tonumber(redis.call('ZRANGE', DEADLINES, '0', '0', 'WITHSCORES')[2])
local wait = first and math.max(0, first - now) or FOREVER
for _, claim in ipairs(redis.call('ZRANDMEMBER', CLAIMS, sample)) do
  local _, holdUntil, _, _, waiterUntil, _, _, _, _, loadUntil = struct.unpack(CLAIM, claim, #claim - 79)
  local left = math.max(0, holdUntil - now, waiterUntil - now, loadUntil + LOAD_GRACE - now)
  if left == 0 then due[#due + 1] = claim:sub(3, -81) end
  wait = wait == FOREVER and left or math.min(wait, left)
end
return {now, stamp, wait, #due, due, redis.call('ZRANDMEMBER', DEADLINES, sample)}
