local support = require("./support")
local busy, spawn = support.busy, support.spawn

-- Asserts that the explanation has the text in it, and shows the whole explanation if not.
local function says(world, agent, name, text)
  local why = world:why(agent, name)
  expect(if why:find(text, 1, true) then text else why, text)
end

test("a gate gives the part that is false, with its values", function(world)
  local agent = spawn(world, { enemy = true, health = 42.12345 }, ai.selector {
    ai.sequence { name = "fight", when = "enemy and health > 50", busy("strike") },
    busy("rest"),
    busy("later"),
  })
  says(world, agent, "rest", "has not had its first tick")
  world:tick(0.1)
  says(world, agent, "fight", "`health > 50` is false (health = 42.123)")
  says(world, agent, "fight", "why_test.lua:12")
  says(world, agent, "strike", "is inside `fight`")
  says(world, agent, "rest", "`rest` is running")
  says(world, agent, "later", "`rest` comes earlier")
end)

test("a simple function is explained with its values, and any other is not called again", function(world)
  local LIMITS = table.freeze({ low = 20 })
  local agent = spawn(world, { health = 42, asleep = true, target = ai.agent, seen = {} }, ai.selector {
    busy("flee", { when = function(self) return self.health < LIMITS.low end }),
    busy("fight", { when = function(me)
      if me.asleep then return false end
      return me.health > 10
    end }),
    busy("mock", { when = function(self)
      local theirs = self.target.health
      return theirs < self.health
    end }),
    busy("search", { when = function(self) return next(self.seen) ~= nil end }),
    busy("rest"),
  })
  agent.target = agent
  world:tick(0.1)
  says(world, agent, "flee", "`self.health < LIMITS.low` is false (self.health = 42, LIMITS.low = 20)")
  says(world, agent, "fight", "`me.asleep` is true")
  says(world, agent, "mock", "`theirs < self.health` is false (self.target.health = 42, self.health = 42)")
  says(world, agent, "search", "its function says so")
end)

test("a cooldown, a backoff and a commitment are each named", function(world)
  local agent = spawn(world, { late = false }, ai.layers {
    busy("urgent", { when = "late" }),
    { name = "bark", cooldown = 5, run = ai.check(true) },
    { name = "beg", run = ai.check(false) },
    busy("jump", { commit = true }),
  })
  world:tick(0.25, 2)
  agent.late = true
  says(world, agent, "bark", "cooling down for another 4.75 s")
  says(world, agent, "beg", "passed over for another 1 s")
  says(world, agent, "urgent", "`jump` is committed")
end)

test("a machine tells what its transition waits for", function(world)
  local agent = spawn(world, { near = 9 }, ai.machine { initial = "idle", states = {
    idle = { transitions = { { to = "chase", when = "near < 5" }, { to = "nap", after = 3 }, { to = "hurt", on = "hit" } } },
    chase = { transitions = { { to = "far" } } }, nap = {}, hurt = {}, far = {},
  } })
  world:tick(1)
  says(world, agent, "chase", "`near < 5` is false (near = 9)")
  says(world, agent, "nap", "due in 3 s")
  says(world, agent, "hurt", "the message `hit`")
  says(world, agent, "far", "no transition to it")
end)

test("layers compare urgencies", function(world)
  local agent = spawn(world, { a = 60, b = 0 }, ai.layers { margin = 25, busy("a", { urgency = "a" }), busy("b", { urgency = "b" }) })
  world:tick(0.1)
  agent.b = 70
  says(world, agent, "b", "urgency of 70 is not more than 25 above 60")
end)

test("an action list names the lane and its holder", function(world)
  local agent = spawn(world, {}, ai.actions { lanes = { "hands", "legs" }, busy("run", { lanes = { "legs" } }), busy("climb") })
  world:tick(0.1)
  says(world, agent, "climb", "`run` holds the lane `legs`")
end)

test("utility names the consideration that vetoes, or the better score", function(world)
  local agent = spawn(world, { ammo = 0 }, ai.utility {
    busy("shoot", { considerations = { { input = 1 }, { name = "loaded", input = "ammo" } } }),
    busy("hide", { weight = 0.5 }),
    busy("sulk", { weight = 0.2 }),
  })
  world:tick(0.1)
  says(world, agent, "shoot", "`loaded` vetoes it: its input of 0")
  says(world, agent, "sulk", "`hide` scores 0.5 (0.55 with inertia), and this only 0.2")
end)
