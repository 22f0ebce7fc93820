-- Three reads and three writes, which need no Luau.
return require("./crowd") {
  brain = ai.brain {
    name = "simple",
    memory = { left = 100, x = 0, y = 0 },
    on_update = function(self, dt)
      local left = self.left - 1
      self.left = left
      self.x += dt
      self.y += left
    end,
  },
  result = function(agent) return agent.left + agent.x + agent.y end,
}
