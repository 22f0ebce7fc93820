local support = require("./support")
local busy, say, spawn, traced = support.busy, support.say, support.spawn, support.traced

test("invert swaps the outcome and optional never fails", function(world)
  spawn(world, {}, ai.sequence { ai.invert(say("a", false)), ai.optional(say("b", false)), ai.invert(say("c")), say("never") })
  world:tick(0.1)
  expect(world:log(), { "a", "b", "c" })
end)

test("a counted loop ends on its last pass, and one of no passes at once", function(world)
  spawn(world, {}, ai.sequence { ai.loop { times = 0, say("never") }, ai.loop { times = 2, say("pass") }, busy("after") })
  world:tick(0.1, 2)
  expect(world:log(), { "pass", "pass", "+after" })
end)

test("recover runs between attempts, and its failure ends them", function(world)
  local agent = spawn(world, { spare = 1 }, ai.selector {
    ai.retry { attempts = 9, recover = ai.sequence { ai.check("spare > 0"), ai.set("spare -= 1") }, say("try", false) },
    busy("give_up"),
  })
  world:tick(0.1, 4)
  expect({ world:log(), agent.spare }, { { "try", "try", "+give_up" }, 0 })
end)

test("parallel needs all by default, and first ends with the first", function(world)
  spawn(world, {}, ai.sequence {
    ai.parallel { say("once"), ai.wait(0.2) },
    ai.invert(ai.parallel { need = "first", busy("slow"), say("quick", false) }),
    busy("end"),
  })
  world:tick(0.1, 3)
  expect(world:log(), { "once", "+slow", "quick", "-slow interrupted", "+end" })
end)

test("random follows the weights and skips closed gates", function(world)
  local agent = spawn(world, { a = 0, b = 0, c = 0 }, ai.random {
    { weight = 3, run = ai.set("a += 1") }, ai.set("b += 1"), { weight = 99, start = false, run = ai.set("c += 1") },
  })
  world:tick(0.1, 2000)
  expect({ math.round(agent.a / 100), math.round(agent.b / 100), agent.c }, { 15, 5, 0 })
end)

test("round robin takes turns", function(world)
  spawn(world, {}, ai.round_robin { say("a"), { start = false }, say("b") })
  world:tick(0.1, 3)
  expect(world:log(), { "a", "b", "a" })
end)

test("backoff doubles up to sixteen times", function(world)
  spawn(world, {}, ai.layers { say("try", false), busy("idle") })
  local tries = {}
  for tick = 1, 64 do
    world:tick(1)
    if table.find(world:log(), "try") then table.insert(tries, tick) end
  end
  expect(tries, { 1, 2, 4, 8, 16, 32, 48, 64 })
end)

test("an item that begins to block interrupts what shares its lane", function(world)
  local agent = spawn(world, { loud = false }, ai.actions { busy("sing", { blocking = "loud" }), busy("talk") })
  world:tick(0.1)
  agent.loud = true
  world:tick(0.1)
  expect(world:log(), { "+sing", "+talk", "-talk interrupted" })
end)

test("utility scores only every so often while an option runs", function(world)
  local agent = spawn(world, { b = 0 }, ai.utility { every = 1, busy("a", { weight = 0.5 }), busy("b", { weight = "b" }) })
  world:tick(0.25)
  agent.b = 1
  world:tick(0.25, 3)
  expect(world:active(agent), { "a" })
  world:tick(0.25)
  expect(world:active(agent), { "b" })
end)

test("time_since counts from the last exit", function(world)
  spawn(world, {}, ai.selector { { name = "wave", start = "time_since('wave') >= 1", run = say("wave") }, ai.wait() })
  world:tick(0.25, 9)
  expect(world:log(), { "wave", "wave", "wave" })
end)

test("a brain with every is updated that often, evenly, with the time since", function(world)
  local brain = ai.brain { name = "slow", every = 1, memory = { total = 0 }, on_update = function(self, dt)
    self.total += dt
    self:log("update")
  end }
  local agents = {}
  for i = 1, 100 do agents[i] = world:spawn(brain) end
  world:tick(0.1)
  expect(#world:log(), 100)
  for _ = 1, 20 do
    world:tick(0.1)
    expect(math.abs(#world:log() - 10) <= 2, true)
  end
  for _, agent in agents do expect(agent.total > 1.15 and agent.total < 2.15, true) end
end)

test("a write to world is seen in the same tick by the agents after the writer", function(world)
  local brain = ai.brain { name = "crier", world = { alarm = false }, memory = { sees = false }, run = ai.selector {
    busy("hide", { when = "world.alarm" }), { when = "sees", run = ai.set("world.alarm = true") }, ai.wait(),
  } }
  local before, crier, after = world:spawn(brain), world:spawn(brain), world:spawn(brain)
  world:tick(0.1, 5)
  crier.sees = true
  world:tick(0.1)
  expect({ world:active(before), world:active(after) }, { {}, { "hide" } })
  world:tick(0.1)
  expect(world:active(before), { "hide" })
end)

test("go stops the rest of the state, and means the nearest machine that has the name", function(world)
  spawn(world, {}, ai.machine { initial = "outer", states = {
    outer = ai.machine { initial = "inner", states = {
      inner = { run = ai.sequence { function(self) self:go("away") end, say("never") } },
    } },
    away = traced("away"),
  } })
  world:tick(0.1, 2)
  expect(world:log(), { "+away" })
end)

test("a state's handler runs before its transition is judged", function(world)
  local agent = spawn(world, { health = 10 }, ai.machine { initial = "alive", states = {
    alive = {
      on = { hit = function(self) self.health -= 10 end },
      transitions = { { to = "dead", on = "hit", when = "health <= 0" } },
    },
    dead = {},
  } })
  world:send(agent, "hit")
  world:tick(0.1)
  expect(world:active(agent), { "dead" })
end)

test("where branches meet, the parent hears once unless all have handled the message", function(world)
  local function hears(text) return function(self) self:log(text) end end
  local agent = spawn(world, {}, ai.parallel { on = { one = hears("parent"), both = hears("parent") },
    { on = { one = hears("left"), both = hears("left") }, run = ai.wait() },
    { on = { both = hears("right") }, run = ai.wait() },
    { on = { both = hears("third") }, run = ai.wait() },
  })
  world:send(agent, "one")
  world:send(agent, "both")
  world:tick(0.1)
  expect(world:log(), { "left", "parent", "left", "right", "third" })
end)

test("a replacement may wrap the original and keeps its transitions", function(world)
  local greet = { name = "greet", run = say("hello") }
  local base = ai.brain { name = "base", run = ai.machine { initial = "greet", states = {
    greet = { extends = greet, transitions = { { to = "rest", result = "success" } } }, rest = {},
  } } }
  local agent = world:spawn(ai.brain { name = "polite", extends = base, replace = { greet = ai.sequence { say("bow"), greet } } })
  world:tick(0.1, 2)
  expect({ world:log(), world:active(agent) }, { { "bow", "hello" }, { "rest" } })
end)

test("a key may be used before the behaviour that declares it", function(world)
  local agent = spawn(world, {}, ai.sequence { ai.set("late += 1"), { memory = { late = 4 }, run = ai.wait() } })
  world:tick(0.1)
  expect(agent.late, 5)
end)

test("a read through nil is no error, and a wrong type through a handle is", function(world)
  local other = world:spawn(ai.brain { name = "other", memory = { mood = "calm" } })
  local agent = spawn(world, { target = ai.agent }, ai.selector { busy("fear", { when = "target.mood > 3" }), busy("rest") })
  world:tick(0.1)
  expect(world:errors(), {})
  agent.target = other
  world:tick(0.1)
  expect({ #world:errors(), world:active(agent) }, { 1, { "rest" } })
end)

test("a wait of nil seconds lasts for ever", function(world)
  local function pause(seconds) return ai.wait(seconds) end
  spawn(world, {}, ai.sequence { pause(), say("never") })
  world:tick(100, 3)
  expect(world:log(), {})
end)

test("assigning what was read through nil gives NaN, or fails quietly where the key cannot hold that", function(world)
  local agent = spawn(world, { target = ai.agent, n = 1, s = "kept" }, ai.selector { ai.set("n = target.n; s = target.s"), busy("next") })
  world:tick(0.1)
  expect({ agent.n ~= agent.n, agent.s, world:active(agent) }, { true, "kept", { "next" } })
end)
