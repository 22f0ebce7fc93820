-- What the page once lost or got wrong.
local function option(name)
  return { name = name, run = ai.wait() }
end

local chooser = ai.brain {
  name = "chooser",
  config = { limit = 5 },
  memory = { hunger = 60, friend = ai.agent, level = ai.meter { min = 0, max = 10 }, age = ai.meter { rate = 1 } },
  run = ai.utility {
    { name = "eat", run = ai.wait(), considerations = {
      { input = "hunger", range = { 0, 100 }, curve = ai.curve.bell { center = 0.5, width = 0.2 } },
    } },
    option("left"),
    option("right"),
  },
}

local mayfly = ai.brain {
  name = "mayfly",
  memory = { hunger = 10, count = 0, is_broken = false },
  on = { die = function(self) self:remove() end },
  on_update = function(self)
    if self.is_broken then error("it broke") end
  end,
  run = ai.machine {
    initial = "up",
    states = {
      up = { on_enter = function(self) self.count += 1 end, transitions = { { to = "down", after = 0.1 } } },
      down = { transitions = { { to = "up", after = 0.1 } } },
      never = { on = { wake = function() end } }, -- gumption: allow unreachable-state
    },
  },
}

return ai.scene {
  name = "faults",
  brains = { chooser, mayfly },
  on_start = function(world)
    world:spawn(chooser)
    world:remove(world:spawn(mayfly))
  end,
  on_update = function(world)
    if world:ticks() == 3 then world:spawn(mayfly) end
  end,
}
