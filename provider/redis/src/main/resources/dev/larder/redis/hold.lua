-- Takes an entry for one operation. Gives 0 if it is held, or else 1 and what the operation may ask about.
local token, length = struct.unpack('>i8i8', ARGV[1], 2)
local e = readEntries(true)[1]
settle(e)
if e.hold ~= 0 then return {0} end
if e.version == 0 then e.version = nextStamp() end
e.hold, e.holdUntil = token, now + length
save(e)
return finish({1, e.start and e.raw, e.version, e.lock, (e.timeout ~= 0 or outlivesDeadline(e)) and 1 or 0, now, lastEvent})
