-- Raises the members from ARGV[2] on to the version in ARGV[1], and forgets the oldest tag if there are too many.
local TAGS, version, MOST_TAGS = KEYS[1], ARGV[1], 10000
redis.call('ZADD', TAGS, 'NX', version, 'forgotten')
for i = 2, #ARGV do redis.call('ZADD', TAGS, 'GT', version, ARGV[i]) end
local oldest = redis.call('ZRANGE', TAGS, '0', -MOST_TAGS - 3, 'WITHSCORES')
for i = 1, #oldest, 2 do
  if oldest[i] ~= 'all' and oldest[i] ~= 'forgotten' then
    redis.call('ZADD', TAGS, 'GT', oldest[i + 1], 'forgotten')
    redis.call('ZREM', TAGS, oldest[i])
  end
end
return 0
