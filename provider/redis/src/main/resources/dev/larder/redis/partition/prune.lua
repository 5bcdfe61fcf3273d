-- Takes evicted entries out of the index, and gives their number. EXISTS does not count as a use for eviction.
local pruned = 0
for i = FIRST_ENTRY, #KEYS do
  if redis.call('EXISTS', KEYS[i]) == 0 then pruned = pruned + redis.call('ZREM', DEADLINES, idOf(KEYS[i])) end
end
return pruned
