-- Gives how many entries are due for a sweep, their ids, and then the ids of some others in the index.
local most, sample = struct.unpack('>i8i8', ARGV[1], 2)
local due = redis.call('ZRANGE', DEADLINES, '-inf', string.format('%d', now), 'BYSCORE', 'LIMIT', '0', most)
return {#due, due, redis.call('ZRANDMEMBER', DEADLINES, sample)}
