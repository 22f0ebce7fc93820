local patterns = require("./patterns")

local HEALTH = 120
local CORNERS = { vector.create(-6, -3), vector.create(6, -3), vector.create(6, 3), vector.create(-6, 3) }

local calm = ai.script(function(self)
  for _, corner in CORNERS do
    self:move_to(self.centre + corner)
    self:run(patterns.burst, math.random(2, 4))
    self:run(patterns.rings, 2)
  end
end)

local angry = ai.script(function(self)
  self:move_to(self.centre)
  self:run(patterns.spiral, 3, 36)
  self:run(patterns.parry)
  for _ = 1, 2 do
    self:run(patterns.charge)
  end
end)

local spiral = ai.script(function(self) self:run(patterns.spiral, 4, 45) end)
local meteors = ai.script(function(self) self:run(patterns.meteors, 8) end)
local storm = ai.parallel { spiral, meteors }

local desperate = ai.script(function(self)
  self:move_to(self.centre)
  self:run(storm)
  self:run(patterns.charge)
  self:run(patterns.rings, 3)
end)

local recover = ai.script(function(self)
  self.world.wins += 1
  self:wait(2)
  self:move_to(self.centre)
  while self.health < HEALTH do
    self.health += 6
    self:wait(0.1)
  end
end)

-- A phase may end in the middle of any pattern.
local function phase(pattern, next_phase, threshold)
  return {
    run = ai.loop { pattern },
    on_exit = function(self) self.stance = "" end,
    transitions = { { to = next_phase, when = `health <= {threshold}` } },
  }
end

return ai.brain {
  name = "boss",
  body = { speed = 'if stance == "sword" then 14 else 5', tags = "boss" },
  memory = {
    health = ai.meter { start = HEALTH, min = 0, max = HEALTH },
    foe = ai.agent,
    centre = vector.zero,
    stance = "",
  },
  world = { wins = 0 },
  look = {
    icon = "raider",
    color = "purple",
    size = 2.2,
    layer = 3,
    badge = "stance",
    bars = { { key = "health", color = "red" } },
    when = {
      { running = "angry", color = "orange" },
      { running = "desperate", color = "red" },
      { running = "beaten", color = "gray", size = 1.5 },
    },
  },
  on = {
    hit = function(self, damage)
      if self.stance ~= "shield" then
        self.health -= damage
      end
    end,
  },
  run = ai.machine {
    initial = "calm",
    states = {
      calm = phase(calm, "angry", 95),
      angry = phase(angry, "desperate", 50),
      desperate = phase(desperate, "beaten", 0),
      beaten = { run = recover, on = { hit = function() end }, transitions = { { to = "calm", result = "success" } } },
    },
  },
}
