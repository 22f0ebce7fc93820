-- Edit this while the game runs. The game moves the sheep; the brain says where to, and how fast.

return ai.brain {
  name = "sheep",
  config = { wariness = 4, trot = 1, gallop = 6 },
  world = { dog = vector.create(-100, -100, 0), field = vector.zero },
  memory = { position = vector.zero, goal = vector.zero, hunger = ai.meter { rate = 1, min = 0, max = 10 } },

  on = {
    bark = function(self)
      if vector.magnitude(self.position - self.world.dog) > 8 then return end
      self:emit("say", { text = "Baa!", seconds = 0.5 + math.random() })
    end,
  },

  run = ai.layers {
    { name = "flee", start = "distance(position, world.dog) < config.wariness", run = ai.sequence {
      function(self)
        local away = self.position - self.world.dog + vector.create(math.random() - 0.5, math.random() - 0.5, 0)
        self.goal = vector.clamp(self.position + vector.normalize(away) * 3, vector.zero, self.world.field)
      end,
      ai.act("walk", { to = ai.value("goal"), speed = ai.value("config.gallop") }),
    } },

    { name = "graze", start = "hunger > 6", run = ai.sequence { ai.wait("random(2, 4)"), ai.set("hunger = 0") } },

    { name = "stroll", run = ai.sequence {
      function(self)
        local step = vector.create(math.random(-3, 3), math.random(-3, 3), 0)
        self.goal = vector.clamp(self.position + step, vector.zero, self.world.field)
      end,
      ai.act("walk", { to = ai.value("goal"), speed = ai.value("config.trot") }),
    } },
  },
}
