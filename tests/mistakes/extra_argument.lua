return ai.brain {
  name = "crier",
  on_enter = function(self)
    self:emit("shout", 3, 4) -- mistake: self:emit(name, data) table
  end,
}
