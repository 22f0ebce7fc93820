-- The game moves the thief, who is only a body. The guards move themselves.

local thief = ai.brain { name = "thief", body = { tags = "thief" } }

local guard = ai.brain {
  name = "guard",
  config = { walk = 1.5, run = 3.6 },
  memory = { post = vector.zero, thief = ai.agent, clue = vector.zero, suspicion = 0 },
  body = {
    radius = 0.3,
    speed = "if suspicion > 0 then config.run else config.walk",
    turn_rate = 6,
    sight = { tags = "thief", range = 4, angle = math.rad(80), as = "thief", at = "clue", certainty = "suspicion" },
    hearing = { at = "clue", certainty = "suspicion" },
  },
  on_enter = function(self) self.post = self.position end,
  run = ai.selector {
    { name = "chase", when = "thief ~= nil", run = ai.sequence { ai.move_to("thief", { within = 0.6 }), ai.act("arrest") } },
    { name = "search", when = "suspicion > 0", run = ai.sequence { ai.move_to("clue"), ai.wander { radius = 2 } } },
    { name = "patrol", run = ai.wander { around = "post", radius = 4 } },
  },
}

return { thief = thief, guard = guard }
