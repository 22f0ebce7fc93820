-- Changes a field of a small table.
return require("./crowd") {
  brain = ai.brain {
    name = "field",
    memory = { bag = { n = 0 } },
    on_update = function(self)
      self.bag.n += 1
    end,
  },
  result = function(agent) return agent.bag.n end,
}
