-- The `scripted` workload without Gumption: one tree of closures shared by all agents, whose state is in plain tables.
local SUCCESS, FAILURE, RUNNING = 1, 2, 3

local function work(agent, dt)
  local left = agent.left - 1
  agent.left = left
  agent.x += dt
  agent.y += left
  return if left < 0 then SUCCESS else RUNNING
end

local function set(ticks)
  return function(agent)
    agent.left = ticks
    return SUCCESS
  end
end

-- Only one sequence runs at a time, so they can share the agent's `running` and `step`.
local function sequence(guard, children)
  return function(agent, dt)
    if guard and not guard(agent) then
      return FAILURE
    end
    for step = if agent.running == children then agent.step else 1, #children do
      local status = children[step](agent, dt)
      if status ~= SUCCESS then
        agent.running, agent.step = children, step
        return status
      end
    end
    agent.running = false
    return SUCCESS
  end
end

local function selector(children)
  return function(agent, dt)
    for _, child in children do
      local status = child(agent, dt)
      if status ~= FAILURE then
        return status
      end
    end
    return FAILURE
  end
end

local tree = selector {
  sequence(function(it) return it.a > 0.7 and it.b < 0.4 end, { set(30), work, set(70), work }),
  sequence(function(it) return it.b > 0.6 and it.c > 0.6 end, { set(50), work, set(100), work }),
  sequence(function(it) return it.c < 0.4 and it.d > 0.5 end, { set(40), work, set(60), work }),
  sequence(function(it) return it.d < 0.5 and it.a < 0.6 end, { set(80), work, set(90), work }),
  sequence(nil, { set(1e6), work }),
}

return function(count)
  local agents = {}
  for i = 1, count do
    agents[i] = { a = 0, b = 0, c = 0, d = 0, left = 0, x = 0, y = 0, running = false, step = 1 }
  end
  return agents, function(dt)
    for _, agent in agents do
      if tree(agent, dt) == SUCCESS then
        tree(agent, dt) -- The next pass begins in the same tick.
      end
    end
  end
end
