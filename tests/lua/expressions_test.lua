local support = require("./support")
local busy, spawn = support.busy, support.spawn

test("a read through nil is no error, and a wrong type through a handle is", function(world)
  local other = world:spawn(ai.brain { name = "other", memory = { mood = "calm" } })
  local agent = spawn(world, { target = ai.agent }, ai.selector { busy("fear", { when = "target.mood > 3" }), busy("rest") })
  world:tick(0.1)
  expect(world:errors(), {})
  agent.target = other
  world:tick(0.1)
  expect({ #world:errors(), world:active(agent) }, { 1, { "rest" } })
end)

test("assigning what was read through nil gives NaN, or fails quietly where the key cannot hold that", function(world)
  local agent = spawn(world, { target = ai.agent, n = 1, s = "kept" }, ai.selector { ai.set("n = target.n; s = target.s"), busy("next") })
  world:tick(0.1)
  expect({ agent.n ~= agent.n, agent.s, world:active(agent) }, { true, "kept", { "next" } })
end)

test("expressions have Lua's precedence, and assignments go from left to right", function(world)
  local agent = spawn(world, { a = 0, b = 0, c = 0, d = 0, list = { 1, 2 } },
    ai.set("a = -2 ^ 2; b = a % 3 + -7 // 2; c = 2 ^ 3 ^ 2; d = a > 0 and 1 or #list; d *= b"))
  world:tick(1)
  expect({ agent.a, agent.b, agent.c, agent.d }, { -4, -2, 512, -4 })
end)

test("a function of `vector` gives NaN or nothing through nil, and refuses a wrong type or wrong bounds", function(world)
  local memory = { target = ai.agent, n = 1, v = vector.one }
  local agent = spawn(world, memory, ai.set("n = vector.dot(v, target.v); v = vector.abs(target.v)"))
  world:tick(0.1)
  expect({ agent.n ~= agent.n, agent.v, world:errors() }, { true, vector.one, {} })
  spawn(world, memory, ai.set("v = vector.clamp(v, v, -v)"))
  world:tick(0.1)
  expect(world:errors()[1]:find("lower bound of `vector.clamp`", 1, true) ~= nil, true)
  local _, complaint = pcall(spawn, world, memory, ai.set("v = vector.cross(v, n)"))
  expect(complaint:find("`n` is a number, not a vector", 1, true) ~= nil, true)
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
