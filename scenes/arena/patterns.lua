-- The boss's attacks, each from top to bottom. Edit one while it runs: only that one restarts.
local shots = require("./shots")

local patterns = {}

patterns.burst = ai.script(function(self, count)
  for _ = 1, count do
    local aim = shots.angle_to(self, self.foe)
    for spread = -1, 1 do
      shots.fire(self, aim + spread * 0.25, 8, "red")
    end
    self:wait(0.25)
  end
end)

patterns.rings = ai.script(function(self, count)
  for wave = 1, count do
    shots.ring(self, 18, wave * math.pi / 18, 4, "purple")
    self:wait(0.7)
  end
end)

patterns.spiral = ai.script(function(self, arms, steps)
  local turn = if math.random(2) == 1 then 0.21 else -0.21
  for step = 1, steps do
    shots.ring(self, arms, step * turn, 4.5, "pink")
    self:wait(0.11)
  end
end)

patterns.charge = ai.script(function(self)
  local target = ai.cell(self.foe)
  self:look_at(target)
  self.stance = "sword"
  self:wait(0.6)
  self:move_to(target, { within = 1 })
  self.stance = ""
  shots.ring(self, 24, 0, 6, "orange")
  self:wait(0.8)
end)

-- The first hit on its shield is thrown back.
patterns.parry = ai.script(function(self)
  self.stance = "shield"
  local was_hit = self:wait_for("hit", 2)
  if was_hit then
    self:run(patterns.burst, 4)
  end
  self.stance = ""
end)

patterns.meteors = ai.script(function(self, count)
  for _ = 1, count do
    local spot = ai.cell(self.foe.position + vector.create(math.random(-2, 2), math.random(-2, 2)))
    if not self:is_wall(spot) then
      self:spawn(shots.meteor, { position = spot })
    end
    self:wait(0.45)
  end
end)

return patterns
