-- Writes one entry of 50.
return require("./crowd") {
  brain = ai.brain {
    name = "entry",
    memory = { slots = table.create(50, 0), at = 0 },
    on_update = function(self, dt)
      local at = self.at % 50 + 1
      self.at = at
      self.slots[at] = at + dt
    end,
  },
  result = function(agent) return agent.slots[1] + agent.slots[agent.at] * 3 + agent.slots[50] * 7 end,
}
