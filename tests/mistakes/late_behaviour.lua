return ai.brain {
  name = "gunner",
  run = function(self)
    self:emit("shot")
    ai.wait(0.4) -- mistake: ai.wait running ai.sequence
  end,
}
