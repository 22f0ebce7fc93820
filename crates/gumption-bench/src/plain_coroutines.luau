-- The scripts of brains/scripts.lua as coroutines. The scheduler has a list for each tick, so a sleeper costs it nothing.
local function step(agent, count)
  agent.x += count
end

return function(agent_count, seconds)
  local agents, due, now = {}, { {} }, 0
  local function script(self)
    for count = 1, math.huge do
      step(self, count)
      coroutine.yield(seconds)
    end
  end
  for i = 1, agent_count do
    agents[i] = { x = 0 }
    due[1][i] = coroutine.wrap(function() script(agents[i]) end)
  end

  local function tick(dt)
    now += 1
    for _, resume in due[now] or {} do
      local at = now + math.max(1, math.ceil(resume() / dt))
      due[at] = due[at] or {}
      table.insert(due[at], resume)
    end
    due[now] = nil
  end
  local function sum()
    local total = 0
    for _, agent in agents do
      total += agent.x
    end
    return total
  end
  return tick, sum
end
