-- Makes a scene of one case: a crowd of agents of its brain, on a map with some walls. To run one by hand:
--   gumption run record.lua --ticks 100 --set crowd.agents=1000 --set crowd.size=5 --profile
local SIDE = 100

return function(case)
  local crowd = ai.brain { name = "crowd", config = { agents = case.agents or 10000, size = case.size or 0 } }
  return ai.scene {
    name = case.brain.name,
    grid = ai.grid { width = SIDE, height = SIDE },
    brains = { crowd, case.brain },
    on_start = function(world)
      for i = 0, SIDE * SIDE - 1, 7 do
        world:set_wall(vector.create(i % SIDE, i // SIDE))
      end
      local agents = {}
      for i = 0, crowd.config.agents - 1 do
        local memory = if case.memory then case.memory(crowd.config.size) else {}
        memory.position = if case.has_body then vector.create(i % SIDE, i // SIDE) else nil
        agents[i + 1] = world:spawn(case.brain, memory)
      end
      if case.prepare then
        case.prepare(agents, crowd.config.size, world)
      end
    end,
    -- Each agent's result has its own weight, so that no two mistakes cancel out.
    report = function(world)
      local sum = 0
      for i, agent in world:agents() do
        sum += case.result(agent) * (1 + i / 1024)
      end
      return { sum = sum }
    end,
  }
end
