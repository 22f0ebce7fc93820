local support = require("./support")
local busy, say, spawn, traced = support.busy, support.say, support.spawn, support.traced

local function boom()
  error("boom")
end

local function once(node)
  return ai.sequence { ai.optional(node), ai.wait() }
end

-- Gates, done, timeout and cooldown

test("a lapsed when interrupts innermost first and siblings last to first, and the parent sees failure", function(world)
  local agent = spawn(world, { ok = true }, ai.selector {
    ai.parallel(traced("both", { when = "ok", busy("a"), traced("b", { run = busy("inner") }) })),
    busy("fallback"),
  })
  world:tick(1)
  world:log()
  agent.ok = false
  world:tick(1)
  expect(world:log(), { "-inner interrupted", "-b interrupted", "-a interrupted", "-both interrupted", "+fallback" })
end)

test("done that holds on entry succeeds without running the body", function(world)
  spawn(world, { full = true }, once(traced("eat", { done = "full", on_update = say("update"), run = say("run") })))
  world:tick(1)
  expect(world:log(), { "+eat", "-eat success" })
end)

test("done interrupts the running body and succeeds", function(world)
  local agent = spawn(world, { full = false }, once(traced("eat", { done = "full", run = busy("chew") })))
  world:tick(1)
  agent.full = true
  world:tick(1)
  expect(world:log(), { "+eat", "+chew", "-chew interrupted", "-eat success" })
end)

test("done repeats a body that succeeds, keeping its data, but not one that fails", function(world)
  spawn(world, {}, once(traced("count", {
    done = false,
    data = { n = 0 },
    run = function(self)
      self.data.n += 1
      self:log(tostring(self.data.n))
      return self.data.n < 3
    end,
  })))
  world:tick(1, 5)
  expect(world:log(), { "+count", "1", "2", "3", "-count failure" })
end)

test("a timeout counts from the entry, across the repeats of a body", function(world)
  spawn(world, {}, once(traced("try", { done = false, timeout = 2, run = say("pass") })))
  world:tick(1, 5)
  expect(world:log(), { "+try", "pass", "pass", "-try interrupted" })
end)

test("a timeout ends a committed behaviour, and so does a when above it", function(world)
  local agent = spawn(world, { ok = true }, once(ai.selector {
    busy("first", { commit = true, timeout = 1 }),
    { when = "ok", run = busy("second", { commit = true }) },
  }))
  world:tick(1, 2)
  agent.ok = false
  world:tick(1)
  expect(world:log(), { "+first", "-first interrupted", "+second", "-second interrupted" })
end)

test("a cooldown follows an interruption, and belongs to one use", function(world)
  local shared = busy("shared", { cooldown = 10, timeout = 1 })
  spawn(world, {}, ai.selector { { name = "a", run = shared }, { name = "b", run = shared }, busy("rest") })
  world:tick(1, 10)
  expect(world:log(), { "+shared", "-shared interrupted", "+shared", "-shared interrupted", "+rest" })
  world:tick(1, 2)
  expect(world:log(), { "-rest interrupted", "+shared" })
end)

test("the choice is not reconsidered after the old behaviour's exit closes the new one's start", function(world)
  local agent = spawn(world, { alarm = false }, ai.layers {
    busy("react", { start = "alarm" }),
    { name = "idle", on_exit = function(self) self.alarm = false end },
  })
  world:tick(1)
  agent.alarm = true
  world:tick(1, 2)
  expect(world:active(agent), { "react" })
end)

test("on_update that ends the behaviour interrupts its run", function(world)
  local agent = spawn(world, { stop = false }, once(traced("outer", {
    on_update = function(self)
      if self.stop then return true end
    end,
    run = busy("inner"),
  })))
  world:tick(1)
  agent.stop = true
  world:tick(1)
  expect(world:log(), { "+outer", "+inner", "-inner interrupted", "-outer success" })
end)

test("a commitment deep down holds off every kind of chooser above", function(world)
  local agent = spawn(world, { alarm = false }, ai.selector {
    busy("branch", { when = "alarm" }),
    ai.layers {
      busy("layer", { when = "alarm" }),
      ai.utility {
        name = "options",
        busy("option", { weight = 9, when = "alarm" }),
        ai.machine {
          initial = "work",
          any = { { to = "other", when = "alarm" } },
          states = {
            other = traced("other"),
            work = { run = ai.actions {
              busy("item", { when = "alarm" }),
              ai.sequence { traced("swing", { commit = true, run = ai.wait(3) }), ai.wait() },
            } },
          },
        },
      },
    },
  })
  world:tick(1)
  agent.alarm = true
  world:tick(1, 3)
  expect(world:log(), { "+swing", "-swing success" })
  world:tick(1)
  expect(world:log(), { "+branch" })
end)

test("endless loops of things that end at once make one pass a tick, however they nest", function(world)
  local agent = spawn(world, { n = 0 }, ai.loop { ai.retry { ai.invert(ai.loop { times = 1, ai.set("n += 1") }) } })
  world:tick(1, 4)
  expect(agent.n, 4)
end)

-- Script errors

test("an error in on_enter fails the behaviour, which exits once and never runs", function(world)
  local broken = { on_enter = boom, on_exit = function(self, reason) self:log(reason) end, run = say("run") }
  spawn(world, {}, ai.selector { broken, busy("next") })
  world:tick(1, 2)
  expect({ world:log(), #world:errors() }, { { "failure", "+next" }, 1 })
end)

test("an error in on_exit leaves the outcome and the other exits alone", function(world)
  spawn(world, {}, once(ai.parallel { need = "any", busy("a"), { on_exit = boom, run = ai.wait() }, { on_exit = boom } }))
  world:tick(1)
  expect(world:log(), { "+a", "-a interrupted" })
  expect(#world:errors() > 0, true)
end)

test("an error in a condition or an input reads as false", function(world)
  for _, run in {
    ai.selector { busy("no", { start = boom }), busy("yes") },
    ai.layers { busy("no", { when = boom }), busy("yes") },
    ai.utility { busy("no", { weight = 9, considerations = { { input = boom } } }), busy("yes") },
    ai.selector { ai.check(boom), busy("yes") },
    busy("yes", { done = boom }),
    ai.machine { initial = "yes", states = { yes = { transitions = { { to = "no", when = boom } } }, no = {} } },
  } do
    local agent = spawn(world, {}, run)
    world:tick(1, 2)
    expect(world:active(agent), { "yes" })
    expect(#world:errors() > 0, true)
    world:remove(agent)
  end
end)

test("an error in a handler leaves its behaviour running", function(world)
  local agent = spawn(world, {}, busy("work", { on = { poke = boom } }))
  world:send(agent, "poke")
  world:tick(1, 2)
  expect({ world:log(), #world:errors() }, { { "+work" }, 1 })
end)

test("a state whose on_enter fails has the result failure", function(world)
  local agent = spawn(world, {}, ai.machine {
    initial = "a",
    states = { a = { on_enter = boom, run = say("run"), transitions = { { to = "b", result = "failure" } } }, b = {} },
  })
  world:tick(1, 2)
  expect({ world:active(agent), world:log(), #world:errors() }, { { "b" }, {}, 1 })
end)

test("a step that fails by an error applies no post", function(world)
  local agent = spawn(world, { wood = false }, ai.planner {
    goals = { busy("burn", { pre = "wood" }) },
    tasks = { { name = "chop", post = "wood = true", on_enter = boom } },
  })
  world:tick(0.1, 3)
  expect({ agent.wood, world:log(), #world:errors() }, { false, {}, 1 })
end)

-- Expressions and data

test("expressions have Lua's precedence, and assignments go from left to right", function(world)
  local agent = spawn(world, { a = 0, b = 0, c = 0, d = 0, list = { 1, 2 } },
    ai.set("a = -2 ^ 2; b = a % 3 + -7 // 2; c = 2 ^ 3 ^ 2; d = a > 0 and 1 or #list; d *= b"))
  world:tick(1)
  expect({ agent.a, agent.b, agent.c, agent.d }, { -4, -2, 512, -4 })
end)

test("a handle is nil once its agent is gone, even when a new agent takes its place", function(world)
  local thing = ai.brain { name = "thing", memory = { health = 5 } }
  local old = world:spawn(thing)
  local agent = spawn(world, { target = ai.agent }, ai.layers {
    { name = "weak", when = "target.health <= 0" },
    { name = "strong", when = "target.health > 0" },
    { name = "none", when = "not target" },
  })
  agent.target = old
  world:tick(1)
  expect(world:active(agent), { "strong" })
  world:remove(old)
  world:tick(1)
  world:spawn(thing)
  world:tick(1)
  expect({ world:active(agent), agent.target == nil }, { { "none" }, true })
end)

test("agents do not share a default table, and data tables are fresh on each entry", function(world)
  local brain = ai.brain {
    name = "hoarder",
    memory = { bag = { inner = {} } },
    run = { data = { seen = {} }, run = function(self)
      table.insert(self.bag.inner, 1)
      table.insert(self.data.seen, 1)
      self:log(`{#self.bag.inner} {#self.data.seen}`)
    end },
  }
  world:spawn(brain)
  world:tick(1)
  world:spawn(brain)
  world:tick(1)
  expect(world:log(), { "1 1", "2 1", "1 1" })
end)

test("a table iterates in the same order after a load", function(world)
  local agent = spawn(world, { bag = {}, n = 0 }, function(self)
    for _ = 1, 7 do
      self.n += 1
      self.bag["k" .. self.n] = true
      self.bag[self.n * 3] = true
      self.bag["k" .. self.n // 2] = nil
    end
    local keys = {}
    for key in self.bag do
      table.insert(keys, tostring(key))
    end
    self:log(table.concat(keys, " "))
  end)
  world:tick(1, 3)
  local save = world:save()
  world:log()
  world:tick(1, 3)
  local first = world:log()
  world:load(save)
  world:tick(1, 3)
  expect({ world:log(), agent.n }, { first, 42 })
end)

test("a meter is clamped between the assignments of one list", function(world)
  local agent = spawn(world, { m = ai.meter { min = 0, max = 10 } }, ai.set("m += 50; m -= 3"))
  world:tick(1)
  expect(agent.m, 7)
end)

test("a sleeping condition sees a meter, a shared key, config and another agent change", function(world)
  local other = world:spawn(ai.brain { name = "other", memory = { m = ai.meter { rate = 1 } } })
  local brain = ai.brain {
    name = "watcher",
    memory = { friend = ai.agent },
    config = { on = false },
    world = { heat = ai.meter { rate = 1 } },
    run = ai.layers {
      { name = "config", when = "config.on" },
      { name = "world", when = "world.heat > 4.5" },
      { name = "friend", when = "friend.m > 2.5" },
    },
  }
  local agent = world:spawn(brain, { friend = other })
  world:tick(1, 3)
  expect(world:active(agent), { "friend" })
  world:tick(1, 2)
  expect(world:active(agent), { "world" })
  world:set_config(brain, "on", true)
  world:tick(1)
  expect(world:active(agent), { "config" })
end)

test("a key may be named like a function of expressions", function(world)
  local agent = spawn(world, { distance = 0, random = 2, vector = 1, time_since = 3, a = vector.create(3, 4), b = vector.zero },
    ai.set("distance = distance(a, b) + random + vector + time_since"))
  world:tick(1)
  expect(agent.distance, 11)
end)

test("a key may be named self", function(world)
  local agent = spawn(world, { self = 1 }, ai.set("self = self + 1"))
  world:tick(1)
  expect(agent.self, 2)
end)

-- Reuse

test("extends merges data and states by key, joins transitions own first, and replaces children whole", function(world)
  local rest = { data = { a = 1, b = 2 }, transitions = { { to = "base", after = 1 } } }
  local machine = ai.machine { initial = "rest", states = { rest = rest, base = {}, own = {} } }
  local agent = spawn(world, {}, ai.machine {
    extends = machine,
    states = {
      rest = {
        extends = rest,
        data = { b = 3 },
        transitions = { { to = "own", after = 1 } },
        run = ai.sequence {
          extends = ai.sequence { say("x"), say("y") },
          function(self) self:log(`{self.data.a} {self.data.b}`) end,
        },
      },
    },
  })
  world:tick(1, 2)
  expect({ world:log(), world:active(agent) }, { { "1 3" }, { "own" } })
end)

test("replace reaches every behaviour of the name, and merges down a line of brains", function(world)
  local base = ai.brain { name = "base", run = ai.sequence {
    { name = "hit", run = say("base hit") },
    ai.optional { name = "hit", run = say("base hit") },
    { name = "shout", run = say("base shout") },
  } }
  local child = ai.brain { name = "child", extends = base, replace = { hit = say("child hit"), shout = say("child shout") } }
  world:spawn(ai.brain { name = "grandchild", extends = child, replace = { shout = say("own shout") } })
  world:tick(1)
  expect(world:log(), { "child hit", "child hit", "own shout" })
end)

test("a replaced task keeps its pre, post and cost", function(world)
  local base = ai.brain { name = "base", memory = { wood = false }, run = ai.planner {
    goals = { busy("burn", { pre = "wood" }) },
    tasks = { { name = "chop", post = "wood = true", run = say("axe") } },
  } }
  world:spawn(ai.brain { name = "modern", extends = base, replace = { chop = say("saw") } })
  world:tick(1)
  expect(world:log(), { "saw", "+burn" })
end)

test("a removed agent's act is cancelled, and its on_exit may still send", function(world)
  local friend = spawn(world, {}, { run = ai.wait(), on = { bye = say("heard") } })
  local agent = world:spawn(ai.brain {
    name = "leaver",
    memory = { friend = ai.agent },
    on_exit = function(self) self:send(self.friend, "bye") end,
    run = ai.act("walk"),
  }, { friend = friend })
  world:tick(1)
  world:commands()
  world:remove(agent)
  world:tick(1)
  expect({ world:commands()[1].kind, world:log() }, { "cancel", {} })
  world:tick(1)
  expect(world:log(), { "heard" })
end)

test("an agent removed before its first tick never enters or exits", function(world)
  world:remove(world:spawn(ai.brain(traced("brief"))))
  world:tick(1, 2)
  expect(world:log(), {})
end)
