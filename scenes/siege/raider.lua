-- A raider runs one action list. Items that use different lanes run together, so it fights while it walks.
-- Ladders and doors take its legs too, so it stands still for those.

local strike = require("./strike")

-- Paths lead through walls and doors, at a cost. This notices when the next step does.
local function look_ahead(self)
  local next_cell = self:path(1)[1]
  if next_cell then
    self.wall = self:bodies_at(next_cell, "wall")[1]
    self.door = self:bodies_at(next_cell, "door")[1]
  end
end

return ai.brain {
  name = "raider",
  config = { speed = 2, strength = 1, swing_time = 0.5, reach = 1.5 },
  memory = {
    health = ai.meter { start = 8, min = 0, max = 8 },
    pace = 1,
    foe = ai.agent,
    wall = ai.agent,
    door = ai.agent,
  },
  world = { raiders = 0, slain = 0, stolen = 0 },
  body = {
    speed = "config.speed * pace",
    tags = "raider",
    sight = { tags = "defender", range = "config.reach", as = "foe" },
  },
  look = {
    icon = "raider",
    color = "red",
    bars = { { key = "health", color = "red" } },
    when = { { running = "attack", icon = "sword" } },
  },

  on_enter = function(self) self.world.raiders += 1 end,
  on_exit = function(self) self.world.raiders -= 1 end,
  on_update = look_ahead,

  -- A field of nobody reads as false, so `wall.standing` also asks whether there is a wall.
  run = ai.actions {
    lanes = { "hands", "legs" },
    { name = "attack", lanes = { "hands" }, when = "foe ~= nil", run = strike("foe", "hit") },
    { name = "build ladder", lanes = { "hands", "legs" }, when = "wall.standing", run = strike("wall", "worked_on") },
    { name = "break door", lanes = { "hands", "legs" }, when = "door.standing", run = strike("door", "worked_on") },
    {
      name = "move to gold",
      lanes = { "legs" },
      -- A fight keeps the hands from building, which frees the legs. They must still not walk through the wall.
      when = "not (wall.standing or door.standing)",
      run = ai.seek { tags = "gold" },
    },
  },

  on = {
    hit = function(self, damage)
      -- Two blows may land in one tick, and only one of them kills.
      if self.health > 0 and damage >= self.health then
        self.world.slain += 1
        self:remove()
      end
      self.health -= damage
    end,
    arrived = function(self, _, gold)
      self.world.stolen += 1
      self:send(gold, "robbed")
      self:remove()
    end,
  },
}
