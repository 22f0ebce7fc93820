local errands = require("./errands")

return ai.brain {
  name = "guard",
  memory = { health = 100, gate = vector.create(0, 0, 0), home = vector.create(0, 0, 0) },
  run = ai.layers {
    { name = "retreat", when = "health < 40", run = ai.sequence {
      errands.walk_to("home"),
      function(self) self:emit("safe") end,
      ai.wait(),
    } },
    { name = "patrol", run = ai.sequence { errands.walk_to("gate"), ai.wait(0.5), errands.walk_to("home") } },
  },
}
