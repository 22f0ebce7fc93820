-- Sends a message. The time includes its delivery and its handler.
return require("./crowd") {
  brain = ai.brain {
    name = "send",
    memory = { friend = ai.agent, heard = 0 },
    on = {
      ping = function(self, loudness) self.heard += loudness end,
    },
    on_update = function(self)
      self:send(self.friend, "ping", 2)
    end,
  },
  prepare = function(agents)
    for i, agent in agents do
      agent.friend = agents[i * 37 % #agents + 1]
    end
  end,
  result = function(agent) return agent.heard end,
}
