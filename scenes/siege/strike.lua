-- Swings again and again at the agent in `key`. Nobody may write another's memory, so each blow is a message.
return function(key, message)
  return ai.loop {
    ai.sequence {
      ai.wait("config.swing_time"),
      -- Blows vary. Otherwise only the whole number of them that a foe takes would count, and balance would go in steps.
      { name = "blow", run = function(self) self:send(self[key], message, self.config.strength * (0.5 + math.random())) end },
    },
  }
end
