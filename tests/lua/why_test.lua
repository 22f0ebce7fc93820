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

test("a retry that is recovering names the last failure and its cause", function(world)
  world:set_grid(ai.grid { text = ".#." })
  local causes = {
    ["no way"] = ai.move_to(vector.create(2, 0)),
    ["`ammo > 0` did not hold"] = ai.check("ammo > 0"),
    ["returned false"] = function() return false end,
    ["timed out"] = { timeout = 0.1, run = ai.wait() },
    ["`aim` could not start"] = ai.sequence { { name = "aim", when = "ammo > 0" } },
  }
  for cause, failing in causes do
    local run = ai.retry { name = "persist", recover = { name = "pause", run = ai.wait(5) }, { name = "try", run = failing } }
    local agent = world:spawn(ai.brain { name = "subject", body = {}, memory = { ammo = 0 }, run = run })
    world:tick(0.1, 5)
    world:load(world:save())
    says(world, agent, "try", "`pause` is recovering")
    says(world, agent, "try", cause)
    says(world, agent, "persist", cause)
  end
end)

test("a backoff names its failure, until the behaviour has succeeded", function(world)
  local agent = spawn(world, {}, ai.layers { { name = "open", run = ai.act("pull") }, ai.wait() })
  world:tick(0.5)
  world:finish(world:commands()[1].ticket, false)
  world:tick(0.5, 2)
  says(world, agent, "open", "the last failure was 0.5 s ago: `pull` failed in the game")
  world:tick(0.5)
  world:finish(world:commands()[1].ticket, true)
  world:tick(0.5)
  expect(world:why(agent, "open"):find("failure"), nil)
end)

test("of a behaviour that is used twice, the copy nearest to what runs is explained", function(world)
  local shoot = { name = "shoot", when = "ammo > 0", run = ai.wait() }
  local agent = spawn(world, { ammo = 0, hiding = true }, ai.selector {
    ai.sequence { name = "cover", when = "hiding", ai.optional(shoot), busy("duck") },
    ai.sequence { name = "stand", busy("aim"), shoot },
  })
  world:tick(0.1)
  says(world, agent, "shoot", "`duck` is running")
  says(world, agent, "shoot", "`ammo > 0` is false")
  agent.hiding = false
  world:tick(0.1)
  says(world, agent, "shoot", "`aim` comes first")
end)

test("a transition tells of the message that it dropped in this state", function(world)
  local agent = spawn(world, { locked = true }, ai.machine { initial = "shut", states = {
    shut = { transitions = {
      { to = "open", on = "push", after = 2 },
      { to = "ajar", on = "push", when = "not locked" },
      { to = "shut", on = "slam" },
    } },
    open = {}, ajar = {},
  } })
  world:tick(1)
  says(world, agent, "open", "takes no message `push` for another 2 s")
  world:send(agent, "push")
  world:tick(1, 3)
  world:load(world:save())
  says(world, agent, "open", "came 2 s ago, before its `after` had passed, and was dropped")
  says(world, agent, "ajar", "while its `when` did not hold, and was dropped")
  world:send(agent, "slam")
  world:tick(1)
  expect(world:why(agent, "open"):find("dropped"), nil)
end)

test("rounding never contradicts the result", function(world)
  local agent = spawn(world, { hunger = 50.00004, third = 1 / 3, fear = 0.49999 }, ai.parallel {
    busy("eat", { when = "hunger > 50" }),
    busy("sum", { when = "hunger * 1000 + third > 50000.35" }),
    ai.utility { busy("flee", { considerations = { { input = "fear", curve = ai.curve.step {} } } }), busy("stay") },
  })
  world:tick(0.1)
  says(world, agent, "eat", "(hunger = 50.00004)")
  says(world, agent, "sum", "(hunger = 50.00004, third = 0.333333)")
  says(world, agent, "flee", "its input of 0.49999 scores 0")
end)
