-- The user writes `goal`, and the intruder goes there.

local HEALTH = 6

local function footstep(self)
  self:noise(if self.hurries then 7 else 1.5, "footstep")
end

local function start_over(self)
  self.position, self.goal, self.health = self.home, self.home, HEALTH
end

return ai.brain {
  name = "intruder",
  body = { speed = "if hurries then 5 else 2.5", radius = 0.3, tags = "intruder" },
  memory = { home = vector.zero, goal = vector.zero, hurries = false, health = HEALTH },
  world = { caught = 0, stolen = 0 },
  look = { icon = "thief", color = "green", bars = { { key = "health", min = 0, max = HEALTH, color = "green" } } },
  on = {
    stuck = function(self)
      self.goal = self.position
    end,
    arrived = function(self)
      if self:nearest(1, "gold") then
        self.world.stolen += 1
        start_over(self)
      end
    end,
    hit = function(self, damage)
      self.health -= damage
      if self.health <= 0 then
        self.world.caught += 1
        start_over(self)
      end
    end,
    throw = function(self, place)
      for _, victim in self:bodies_at(place, "enemy") do
        self:send(victim, "hit")
      end
    end,
  },
  run = ai.layers {
    backoff = 0,
    {
      name = "go",
      start = "goal ~= position",
      run = ai.parallel {
        need = "first",
        ai.move_to("goal"),
        ai.loop { node = ai.sequence { ai.wait(0.35), footstep } },
      },
    },
    { name = "hide" },
  },
}
