-- A loop of 10 passes.
return require("./crowd") {
  brain = ai.brain {
    name = "loop",
    memory = { x = 0 },
    on_update = function(self, dt)
      local x = self.x
      for i = 1, 10 do
        x += i * dt
      end
      self.x = x
    end,
  },
  result = function(agent) return agent.x end,
}
