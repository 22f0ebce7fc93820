-- One small brain for each chooser, so that the page's tests do not depend on how the demo scenes are tuned.
local diner = require("./diner")

local sentry = ai.brain {
  name = "sentry",
  memory = { fear = 0, shifts = 0 },
  run = ai.machine {
    initial = "watch",
    any = { { to = "hurt", on = "hit" } },
    states = {
      watch = { transitions = { { to = "flee", when = "fear > 5" }, { to = "rest", after = 2 } } },
      rest = { run = ai.set("shifts += 1"), transitions = { { to = "watch", after = 2 } } },
      flee = { run = ai.wait(), transitions = { { to = "watch", when = "fear < 1" } } },
      hurt = { transitions = { { to = ai.PREVIOUS, after = 1000 } } },
    },
  },
}

local pet = ai.brain {
  name = "pet",
  memory = { thirst = 20, age = ai.meter { rate = 1 } },
  config = { limit = 50 },
  run = ai.layers {
    { name = "drink", when = "thirst > config.limit", run = ai.wait() },
    { name = "doze", data = { naps = 1 }, run = ai.sequence { ai.set("data.naps += 2"), ai.wait() } },
  },
}

local hunter = ai.brain {
  name = "hunter",
  memory = { arrows = 0 },
  run = ai.selector {
    ai.sequence { name = "shoot", ai.check("arrows > 0"), ai.wait() },
    ai.sequence { name = "roam", ai.wait() },
  },
}

local porter = ai.brain {
  name = "porter",
  run = ai.actions {
    lanes = { "hands", "legs" },
    { name = "carry", lanes = { "hands" }, run = ai.wait() },
    { name = "wave", lanes = { "hands" }, run = ai.wait() },
    { name = "walk", lanes = { "legs" }, run = ai.wait() },
  },
}

local burglar = ai.brain {
  name = "burglar",
  memory = { has_key = false, inside = false, has_wings = false },
  run = ai.planner {
    goals = {
      { name = "fly", weight = 2, pre = "has_wings", run = ai.wait() },
      { name = "loot", pre = "inside", run = ai.wait() },
    },
    tasks = {
      { name = "find key", post = "has_key = true", run = ai.wait() },
      { name = "take wings", start = "inside", post = "has_wings = true" },
      { name = "enter", pre = "has_key", post = "inside = true", run = ai.wait() },
    },
  },
}

local MARKUP = '<img src=x onerror="document.title=1">'

local prankster = ai.brain {
  name = "prankster",
  memory = { note = MARKUP, broken = false },
  look = { label = "note", badge = "note" },
  run = {
    name = MARKUP,
    on_enter = function(self) self:log(MARKUP) end,
    on_update = function(self)
      if self.broken then error("it broke " .. MARKUP) end
    end,
  },
}

local brains = { sentry, pet, hunter, porter, burglar, diner, prankster }

return ai.scene {
  name = "choosers",
  brains = brains,
  on_start = function(world)
    for _, brain in brains do world:spawn(brain) end
  end,
}
