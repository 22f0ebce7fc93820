-- What the tests of each binding talk to.

local probe = ai.brain {
  name = "probe",
  look = { icon = "dog" },
  config = { reach = 2 },
  world = { alarm = false, jobs = {} },
  memory = { health = 100, awake = false, title = "", home = vector.create(0, 0, 0), bag = {}, friend = ai.agent },
  on = {
    echo = function(_, data) return data end,
    relay = function(_, data) return host.game(data) end,
    hit = function(self, damage) self.health -= damage end,
    shout = function(self, data) self:log("shouting"); self:emit("shout", data) end,
    crash = function() error("on purpose") end,
    spin = function() for _ = 1, 10000 do end return true end,
  },
  run = ai.planner {
    goals = { { name = "work", start = "awake", weight = 0.5,
      run = ai.act("dig", { depth = ai.value("config.reach"), tools = { "spade", "pick" } }) } },
  },
}

local idler = ai.brain { name = "idler", memory = { health = 100 }, run = { name = "idle", when = "health > 0", run = ai.wait() } }

local walker = ai.brain {
  name = "walker",
  memory = { goal = vector.zero, going = false, seen = ai.agent, heard = "" },
  body = { tags = "walker", sight = { tags = "walker", range = 5, as = "seen", every = 0 }, hearing = { what = "heard" } },
  on = { go = function(self, goal) self.goal, self.going = goal, true end },
  run = ai.layers { { name = "walk", start = "going", run = ai.sequence { ai.move_to("goal"), ai.set("going = false") } } },
}

return {
  probe = probe,
  idler = idler,
  walker = walker,
  add = function(a, b) return a + b end,
  same = function(value) return value end,
}
