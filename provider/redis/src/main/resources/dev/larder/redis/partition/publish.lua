-- How events are published.
local CREATED, UPDATED, REMOVED, EXPIRED = 0, 1, 2, 3

local function payloadOf(e) return e.payload or (e.start and e.raw:sub(e.start)) end

local function isItem(e) return e.key:byte(#STATE - 3) ~= 113 end -- Other ids start with q.

local function isHeard(e) return now < listenedUntil and isItem(e) end

-- The bytes that this script adds to the stream, and the stamp of its first event.
local publishedBytes, firstPublished = 0, 0

-- Each event names the one before it, so a reader can tell a gap of any cause.
local function publish(e, kind, node, new)
  if not isHeard(e) then return end
  local previous, old, id = lastEvent, payloadOf(e) or '', idOf(e.key)
  lastEvent, new = nextStamp(), new or ''
  redis.call('XADD', EVENTS, string.format('%d-0', lastEvent),
    'h', struct.pack('>BBI8I8I8', FORMAT, kind, lastEvent, previous, node), 'k', id, 'o', old, 'n', new)
  if publishedBytes == 0 then firstPublished = lastEvent end
  publishedBytes = publishedBytes + #id + #old + #new + 64
end

-- Keeps the stream within its budget. BACKLOG is the budget, then the first stamp and the bytes of each run of events.
local function trimEvents(newBudget)
  local backlog = redis.call('MGET', BACKLOG)[1] or struct.pack('>I8', 1048576)
  local budget, runs, total = newBudget or struct.unpack('>I8', backlog), {}, publishedBytes
  for at = 9, #backlog - 15, 16 do
    local first, bytes = struct.unpack('>I8I8', backlog, at)
    runs[#runs + 1], total = {first, bytes}, total + bytes
  end
  if #runs > 0 and runs[#runs][2] + publishedBytes <= budget / 8 then
    runs[#runs][2] = runs[#runs][2] + publishedBytes
  elseif publishedBytes > 0 then
    runs[#runs + 1] = {firstPublished, publishedBytes}
  end
  if total > budget and #runs > 1 then
    while total > budget and #runs > 1 do total = total - table.remove(runs, 1)[2] end
    redis.call('XTRIM', EVENTS, 'MINID', string.format('%d', runs[1][1]))
  end
  backlog = struct.pack('>I8', budget)
  for _, run in ipairs(runs) do backlog = backlog .. struct.pack('>I8I8', run[1], run[2]) end
  redis.call('SET', BACKLOG, backlog, 'PX', '120000')
  redis.call('PEXPIRE', EVENTS, '120000')
end
