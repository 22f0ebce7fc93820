-- Sums a list of 50.
return require("./crowd") {
  brain = ai.brain {
    name = "sum",
    memory = { weights = table.create(50, 1.5), carried = 0 },
    on_update = function(self)
      local sum = 0
      for _, weight in self.weights do
        sum += weight
      end
      self.carried += sum
    end,
  },
  result = function(agent) return agent.carried end,
}
