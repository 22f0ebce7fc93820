-- Reads one of many records in `world`.
return require("./crowd") {
  brain = ai.brain {
    name = "record",
    world = { goods = {} },
    memory = { wanted = 1, spent = 0 },
    on_update = function(self)
      self.spent += self.world.goods[self.wanted].price
    end,
  },
  size = 5000,
  prepare = function(agents, size, world)
    local goods = {}
    for i = 1, size do
      goods[i] = { price = i, weight = 2 }
    end
    world.memory.goods = goods
    for i, agent in agents do
      agent.wanted = i * 37 % size + 1
    end
  end,
  result = function(agent) return agent.spent end,
}
