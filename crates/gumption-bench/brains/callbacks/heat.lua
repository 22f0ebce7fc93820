-- One agent changes one entry of a table in `world`, for timing a snapshot or a hash after each tick.
return require("./crowd") {
  brain = ai.brain {
    name = "heat",
    world = { heat = {} },
    memory = { at = 0, size = 1 },
    on_update = function(self)
      self.at = self.at % self.size + 1
      self.world.heat[self.at] += 1
    end,
  },
  agents = 1,
  size = 50000,
  prepare = function(agents, size, world)
    world.memory.heat = table.create(size, 0)
    agents[1].size = size
  end,
  result = function(agent) return agent.world.heat[1] + agent.world.heat[agent.at] * 3 end,
}
