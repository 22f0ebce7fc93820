-- The player goes where the pointer says, and shoots at the nearest soldier in sight.
local HEALTH = 20

local shoot = ai.script(function(self)
  self:noise(5, "shot")
  if math.random() < self.config.accuracy then self:send(self.target, "hit", 1) end
  self:wait(0.6)
end)

return ai.brain {
  name = "player",
  config = { accuracy = 0.15, speed = 6 },
  memory = { health = ai.meter { start = HEALTH, min = 0, max = HEALTH }, goal = vector.zero, target = ai.agent },
  world = { falls = 0 },
  slots = { attacker = 2 },
  body = {
    radius = 0.35, speed = "config.speed", tags = "player",
    influence = { danger = { radius = 8 } },
    sight = { tags = "soldier", range = 8, as = "target" },
  },
  look = { icon = "archer", color = "teal", layer = 2, bars = { { key = "health", color = "green" } } },
  on = {
    hit = function(self, damage)
      self.health -= damage
      if self.health == 0 then
        self.world.falls += 1
        self.health = HEALTH
      end
    end,
  },
  run = ai.parallel {
    ai.layers { { name = "shoot", when = "target ~= nil", run = shoot }, {} },
    ai.layers { backoff = 0, { name = "walk", start = "distance(goal, position) > 0.5", run = ai.move_to("goal") }, {} },
  },
}
