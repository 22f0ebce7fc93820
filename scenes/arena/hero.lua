-- The hero shoots by itself. It goes where the pointer says, and dodges on its own when left alone.
local shots = require("./shots")

local HEALTH = 10
local ARROW_SPEED = 16
local FAVOURITE_RANGE = 7

local shoot = ai.script(function(self)
  local aim = vector.normalize(self.foe.position - self.position + vector.create(0.001, 0))
  self:spawn(shots.arrow, { position = self.position, velocity = aim * ARROW_SPEED })
  self:wait(self.config.reload)
end)

-- Each fireball counts by how near it will pass in the next moments.
local function danger_at(self, spot, fireballs)
  local danger = math.abs(ai.distance(spot, self.foe) - FAVOURITE_RANGE) * 0.1
  for _, fireball in fireballs do
    for ahead = 0.15, 0.6, 0.15 do
      danger += math.max(0, 1.2 - ai.distance(fireball.position + fireball.velocity * ahead, spot)) / ahead
    end
  end
  return danger
end

local function dodge(self)
  local fireballs, here, least = self:nearby(5, "danger"), ai.cell(self), math.huge
  for x = -1, 1 do
    for y = -1, 1 do
      local spot = here + vector.create(x, y)
      local danger = if self:is_wall(spot) then math.huge else danger_at(self, spot, fireballs)
      if danger < least then
        self.goal, least = spot, danger
      end
    end
  end
end

return ai.brain {
  name = "hero",
  config = { speed = 7, reload = 0.3 },
  body = { speed = "config.speed" },
  memory = { health = ai.meter { start = HEALTH, min = 0, max = HEALTH }, goal = vector.zero, foe = ai.agent },
  world = { falls = 0 },
  look = { icon = "archer", color = "teal", size = 1.2, layer = 3, bars = { { key = "health", color = "green" } } },
  on = {
    hit = function(self, damage)
      self.health -= damage
      if self.health == 0 then
        self.world.falls += 1
        self.health = HEALTH
      end
    end,
    steer = function(self, cell) self.goal = cell end,
  },
  run = ai.parallel {
    ai.loop { shoot },
    ai.layers { backoff = 0, { start = "goal ~= position", run = ai.move_to("goal") }, {} },
    ai.machine {
      initial = "dodging",
      states = {
        dodging = {
          run = ai.loop { ai.sequence { dodge, ai.wait(0.12) } },
          transitions = { { to = "steered", on = "steer" } },
        },
        steered = { transitions = { { to = "steered", on = "steer" }, { to = "dodging", after = 4 } } },
      },
    },
  },
}
