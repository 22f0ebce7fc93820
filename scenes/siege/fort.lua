-- What the raiders are up against.

local strike = require("./strike")

-- A wall or a door. The scene makes its `cost` the cost of its cell, so raiders weigh it against the way round.
-- It takes `toughness` blows to get past, from any number of hands.
local function obstacle(name, config, color, breached)
  return ai.brain {
    name = name,
    body = { tags = { name, "obstacle", "thing" } },
    config = config,
    memory = { standing = true, work = 0 },
    world = { fort_changed = false, [name .. "s_breached"] = 0 },
    look = {
      icon = name,
      color = color,
      when = { { key = "standing", is = false, icon = breached, color = "orange" } },
    },
    on = {
      worked_on = function(self, amount)
        self.work += amount
        self:noise(1.5, "thud")
        if self.standing and self.work >= self.config.toughness then
          self.standing, self.world.fort_changed = false, true
          self.world[name .. "s_breached"] += 1
        end
      end,
      repair = function(self)
        self.standing, self.work, self.world.fort_changed = true, 0, true
      end,
    },
  }
end

local gold = ai.brain {
  name = "gold",
  body = { tags = { "gold", "thing" } },
  memory = { coins = ai.meter { start = 30, rate = 0.2, min = 0, max = 30 } },
  look = { icon = "gold", color = "yellow", size = 1.5, bars = { { key = "coins", color = "yellow" } } },
  on = { robbed = function(self) self.coins -= 1 end },
}

local defender

-- Holds a defender's post until the wave is over. It is not tagged `defender`, so raiders leave it alone.
local fallen = ai.brain {
  name = "fallen",
  body = { tags = "thing" },
  look = { icon = "shield", color = "gray", size = 0.7 },
  on = {
    repair = function(self)
      self:spawn(defender, { position = self.position })
      self:remove()
    end,
  },
}

-- Keeps to its post, and strikes whoever comes in reach.
defender = ai.brain {
  name = "defender",
  config = { strength = 2, swing_time = 0.5, reach = 2.5 },
  memory = { health = ai.meter { start = 40, min = 0, max = 40 }, foe = ai.agent },
  body = { tags = { "defender", "thing" }, sight = { tags = "raider", range = "config.reach", as = "foe" } },
  look = { icon = "guard", color = "blue", layer = 1, bars = { { key = "health", color = "blue" } } },
  run = ai.layers {
    { name = "fight", when = "foe ~= nil", run = strike("foe", "hit") },
    { name = "watch" },
  },
  on = {
    hit = function(self, damage)
      if self.health > 0 and damage >= self.health then
        self:spawn(fallen, { position = self.position })
        self:remove()
      end
      self.health -= damage
    end,
    repair = function(self) self.health = math.huge end, -- A meter is clamped, so this fills it.
  },
}

return {
  wall = obstacle("wall", { cost = 20, toughness = 12 }, "gray", "ladder"),
  door = obstacle("door", { cost = 8, toughness = 6 }, "brown", "door_open"),
  gold = gold,
  defender = defender,
  fallen = fallen,
}
