-- Stands about until a guard catches it.

return ai.brain {
  name = "intruder",
  look = { icon = "thief", color = "red" },
  body = { radius = 0.3, tags = "intruder" },
  on = {
    caught = function(self)
      self:remove()
    end,
  },
}
