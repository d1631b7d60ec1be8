"""What Redis must check and do in one go. A script does not roll back, so it checks first."""

from rallylog_engine.toolkit import NO_HASH
from rallylog_server.stores.redis.follower import CHANNEL
from rallylog_server.stores.store import HEAD

DONE, CONFLICT, DAMAGED, LOST = 1, 0, -1, -2

# XADD's own id is no check: it accepts gaps.
_ENDS_WITH = f"""
local function ends_with(log, seq, hash)
  local found = redis.pcall('XREVRANGE', log, '+', '-', 'COUNT', 1)
  if found.err then return {DAMAGED} end
  local last = found[1] or {{'0-0', {{[4] = '{NO_HASH}'}}}}
  return (last[1] == seq .. '-0' and last[2][4] == hash) and {DONE} or {CONFLICT}
end
"""

# Any number of appends, each with its own answer. One append's KEYS: the log, and if it is new its
# private record. Its ARGV: seq, last hash, private record, number of entries, then data, hash, ...
# Redis refuses a script's first write or none, so lack of memory cannot stop it halfway.
APPEND = f"""{_ENDS_WITH}
local answers, news, key, at = {{}}, {{ARGV[1]}}, 1, 2
while at <= #ARGV do
  local log, seq, count = KEYS[key], ARGV[at], tonumber(ARGV[at + 3])
  local answer = ends_with(log, seq, ARGV[at + 1])
  if seq == '0' then
    key = key + 1
    if answer == {DONE} then redis.call('SET', KEYS[key], ARGV[at + 2]) end
  end
  for i = 1, answer == {DONE} and count or 0 do
    local data, hash = ARGV[at + 2 + 2 * i], ARGV[at + 3 + 2 * i]
    local id = string.format('%d-0', seq + i)
    local added = redis.pcall('XADD', log, id, 'event', data, 'hash', hash)
    if added.err then
      if not added.err:find('The ID specified') then return added end
      answer = {DAMAGED}
      break
    end
  end
  if answer == {DONE} then news[#news + 1] = string.format('%s %d', log, seq + count) end
  answers[#answers + 1], key, at = answer, key + 1, at + 4 + 2 * count
end
if #news > 1 then redis.pcall('PUBLISH', '{CHANNEL}', table.concat(news, ' ')) end
return answers
""".encode()

# KEYS: staged log. ARGV: the entries that it has so far, the seconds to keep it, data, hash, ...
STAGE = f"""
if redis.call('XLEN', KEYS[1]) ~= tonumber(ARGV[1]) then return {LOST} end
for i = 1, #ARGV / 2 - 1 do
  local id = string.format('%d-0', ARGV[1] + i)
  redis.call('XADD', KEYS[1], id, 'event', ARGV[1 + 2 * i], 'hash', ARGV[2 + 2 * i])
end
redis.call('EXPIRE', KEYS[1], ARGV[2])
return {DONE}
""".encode()

# KEYS: log, private record, staged log. ARGV: its number of entries, private record.
# The news has no server's name, so it wakes the sender's followers too, whose caller may be gone.
ADOPT = f"""{_ENDS_WITH}
local answer = ends_with(KEYS[1], '0', '{NO_HASH}')
if answer ~= {DONE} then return answer end
if redis.call('EXISTS', KEYS[1]) == 1 then return {DAMAGED} end
if redis.call('XLEN', KEYS[3]) ~= tonumber(ARGV[1]) then return {LOST} end
redis.call('SET', KEYS[2], ARGV[2])
redis.call('PERSIST', KEYS[3])
redis.call('RENAME', KEYS[3], KEYS[1])
redis.pcall('PUBLISH', '{CHANNEL}', string.format('- %s %s', KEYS[1], ARGV[1]))
return {DONE}
""".encode()

# KEYS: log, probe. ARGV: seq, last hash. The write gives WAIT something to wait for.
CONFIRM = f"""{_ENDS_WITH}
redis.call('SET', KEYS[2], '', 'EX', 1)
return ends_with(KEYS[1], ARGV[1], ARGV[2])
""".encode()

# KEYS: log, private record. ARGV: seq, last hash, marker.
# Unlike DEL, UNLINK frees in the background. It goes first, so that a full Redis can be pruned.
DELETE = f"""{_ENDS_WITH}
local answer = ends_with(KEYS[1], ARGV[1], ARGV[2])
if answer ~= {DONE} then return answer end
redis.call('UNLINK', KEYS[1], KEYS[2])
if ARGV[3] ~= '' then redis.call('SET', KEYS[2], ARGV[3]) end
return answer
""".encode()

# KEYS: feed, catalogue. ARGV: the head that was read, 1 to clear the catalogue, the key to wake,
# the number of the feed's cells, then name, value, ... for the feed and for the catalogue.
COMMIT = f"""
if (redis.call('HGET', KEYS[1], '{HEAD}') or '') ~= ARGV[1] then return {CONFLICT} end
if ARGV[2] == '1' then redis.call('UNLINK', KEYS[2]) end
local function set(key, first, last)
  for at = first, last, 1000 do
    redis.call('HSET', key, unpack(ARGV, at, math.min(at + 999, last)))
  end
end
local border = 4 + 2 * ARGV[4]
set(KEYS[2], border + 1, #ARGV)
set(KEYS[1], 5, border)
redis.pcall('PUBLISH', '{CHANNEL}', '- ' .. ARGV[3] .. ' -')
return {DONE}
""".encode()

# KEYS: shelf, probe. ARGV: names. The write gives WAIT something to wait for.
CONFIRMED_CELLS = b"""
redis.call('SET', KEYS[2], '', 'EX', 1)
return redis.call('HMGET', KEYS[1], unpack(ARGV))
"""

# KEYS: a counter. ARGV: what to add, the seconds to keep it.
COUNT = b"""
local total = redis.call('INCRBY', KEYS[1], ARGV[1])
redis.call('EXPIRE', KEYS[1], ARGV[2])
return total
"""
