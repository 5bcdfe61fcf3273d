-- Gives a stamp, no lower than the given one, that every later version in the partition is above.
readKeys()
stamp = math.max(nextStamp(), (struct.unpack('>i8', ARGV[1], ARGUMENTS)))
saveState()
return stamp
