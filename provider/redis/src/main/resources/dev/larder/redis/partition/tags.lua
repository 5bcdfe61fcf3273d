-- KEYS[1] has the least version of pages for each tag's digest. The member "all" has it for every page, and "forgotten"
-- for the tags that are not there. Gives the score of each member in ARGV, or 0.
local reply = {}
for i, member in ipairs(ARGV) do reply[i] = tonumber(redis.call('ZSCORE', KEYS[1], member)) or 0 end
return reply
