-- Finds the bodies within two cells, of which there are 12.
return require("./crowd") {
  brain = ai.brain {
    name = "nearby",
    body = {},
    memory = { met = 0 },
    on_update = function(self)
      self.met += #self:nearby(2)
    end,
  },
  has_body = true,
  result = function(agent) return agent.met end,
}
