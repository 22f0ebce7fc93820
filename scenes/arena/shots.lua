-- What flies and falls. The scene decides what it hits.
local shots = {}

local function fly(self, dt)
  self.position += self.velocity * dt
  if self:is_wall(self.position) then
    self:remove()
  end
end

shots.fireball = ai.brain {
  name = "fireball",
  body = { tags = "danger" },
  memory = { velocity = vector.zero, hue = "red" },
  look = {
    icon = "circle",
    color = "red",
    size = 0.5,
    moves = true,
    when = {
      { key = "hue", is = "orange", color = "orange" },
      { key = "hue", is = "purple", color = "purple" },
      { key = "hue", is = "pink", color = "pink" },
    },
  },
  on_update = fly,
}

shots.arrow = ai.brain {
  name = "arrow",
  body = { tags = "arrow" },
  memory = { velocity = vector.zero },
  look = { icon = "diamond", color = "teal", size = 0.35, moves = true },
  on_update = fly,
}

function shots.angle_to(self, other)
  local way = other.position - self.position
  return math.atan2(way.y, way.x)
end

function shots.fire(self, angle, speed, hue)
  local velocity = vector.create(math.cos(angle), math.sin(angle)) * speed
  self:spawn(shots.fireball, { position = self.position, velocity = velocity, hue = hue })
end

function shots.ring(self, count, turn, speed, hue)
  for i = 1, count do
    shots.fire(self, turn + 2 * math.pi * i / count, speed, hue)
  end
end

-- It marks its spot for long enough that a player can leave.
shots.meteor = ai.brain {
  name = "meteor",
  body = {},
  memory = { has_landed = false },
  look = { icon = "target", color = "orange", size = 1.4, when = { { key = "has_landed", icon = "fire" } } },
  run = ai.script(function(self)
    self:wait(1.2)
    self.has_landed = true
    shots.ring(self, 8, math.random(), 4, "orange")
    self:wait(0.4)
    self:remove()
    self:wait()
  end),
}

return shots
