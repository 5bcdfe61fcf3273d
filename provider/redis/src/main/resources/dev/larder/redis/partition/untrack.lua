-- Takes absent keys out of the server's table of tracked keys, which only a write does. Replicas need not hear of it.
redis.set_repl(redis.REPL_NONE)
for i = FIRST_ENTRY, #KEYS do
  if redis.call('SET', KEYS[i], '', 'NX') then redis.call('DEL', KEYS[i]) end
end
return 0
