-- Drops entries of any format, silently. A held entry is hidden instead, and goes with whatever its holder commits, as if
-- that operation had ended just before.
for i = FIRST_ENTRY, #KEYS do
  local key = KEYS[i]
  local readable, e = pcall(parse, key, redis.call('MGET', key)[1], true)
  if readable and now < e.holdUntil then
    e.cleared = true
    save(e)
  else
    redis.call('DEL', key)
    redis.call('ZREM', DEADLINES, idOf(key))
  end
end
return 0
