-- Swings again and again at the agent in `key`. Nobody may write another's memory, so each blow is a message.
return function(key, message)
  return ai.loop {
    ai.sequence {
      ai.wait("config.swing_time"),
      { name = "blow", run = function(self) self:send(self[key], message, self.config.strength) end },
    },
  }
end
