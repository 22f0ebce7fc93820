local support = require("./support")
local raises = support.raises

test("one function serves brains that keep a key in different places", function(world)
  local function count(self) self.n += 1 end
  local first = world:spawn(ai.brain { name = "first", memory = { n = 0 }, on_update = count })
  local second = world:spawn(ai.brain { name = "second", memory = { a = 0, n = 10 }, on_update = count })
  world:tick(0.1, 3)
  expect({ first.n, second.a, second.n }, { 3, 0, 13 })
end)

local function once(world, memory, action)
  local agent = world:spawn(ai.brain { name = "subject", memory = memory, on_enter = action })
  world:tick(0.1)
  return agent
end

test("a parameter named self may be any value", function(world)
  local function health(self) return self.health end
  local other = world:spawn(ai.brain { name = "other", memory = { health = 7 } })
  local agent = once(world, { health = 1, seen = {} }, function(self)
    self.seen = { health(self), health(other), health({ health = 3 }) }
  end)
  expect({ agent.seen, health(other), health(agent) }, { { 1, 7, 3 }, 7, 1 })
end)

test("self may be shadowed or assigned", function(world)
  local function assigned(self) self = { n = 2 }; return self.n end
  local function shadowed(self) local self = { n = 3 }; return self.n end
  local function looped(self) for _, self in { { n = 4 } } do return self.n end end
  local function method(self)
    local object = { n = 5 }
    function object:get() return self.n end
    return object:get()
  end
  local agent = once(world, { n = 1, seen = {} }, function(self)
    self.seen = { assigned(self), shadowed(self), looped(self), method(self) }
  end)
  expect(agent.seen, { 2, 3, 4, 5 })
end)

test("a key may have the name of a method", function(world)
  once(world, { log = "kept" }, function(self) self:log(self.log) end)
  expect(world:log(), { "kept" })
end)

test("a condition only reads", function(world)
  local brain = ai.brain { name = "a", memory = { n = 0, list = {} }, run = ai.selector {
    { when = function(self) self.n = 1 end, run = ai.wait() },
    { when = function(self) self.list[1] = 1 end, run = ai.wait() },
    { when = function() return math.random() < 2 end, run = ai.wait() },
  } }
  local agent = world:spawn(brain)
  world:tick(0.1)
  expect({ #world:errors(), agent.n, agent.list }, { 3, 0, {} })
end)

test("handles are equal however they were got, and can be keys", function(world)
  local agent = world:spawn(ai.brain { name = "a", memory = { grudges = {} },
    on = { hit = function(self, _, sender) self.grudges[sender] = sender == self end },
    on_enter = function(self) self:send(self, "hit") end })
  world:tick(0.1, 2)
  expect({ agent.grudges[agent], typeof(agent) }, { true, "agent" })
end)

test("a handle tells whether its agent lives, and how far away it is", function(world)
  local brain = ai.brain { name = "spot", memory = { position = vector.zero } }
  local here, there = world:spawn(brain), world:spawn(brain, { position = vector.create(3, 4, 0) })
  expect({ ai.distance(here, there), ai.alive(there), ai.brain_name(there) }, { 5, true, "spot" })
  world:remove(there)
  world:tick(0.1)
  expect({ ai.distance(here, there), ai.alive(there), ai.alive(nil) }, { 0 / 0, false, false })
end)

test("config is read by scripts and changed by the game", function(world)
  local brain = ai.brain { name = "a", config = { step = 1 }, memory = { n = 0 },
    on_update = function(self) self.n += self.config.step end }
  local agent = world:spawn(brain)
  world:tick(0.1)
  world:set_config(brain, "step", 10)
  world:tick(0.1)
  expect({ agent.n, agent.config.step, brain.config.step }, { 11, 10, 10 })
  raises("read-only", function() agent.config.step = 2 end)
end)

test("math.random draws whole numbers in range, from each agent's own stream", function(world)
  local brain = ai.brain { name = "a", memory = { seen = {}, first = 0 }, on_enter = function(self)
    self.first = math.random()
    for _ = 1, 200 do self.seen[math.random(2, 4)] = true end
  end }
  local a, b = world:spawn(brain), world:spawn(brain)
  world:tick(0.1)
  expect({ a.seen, a.first ~= b.first }, { { [2] = true, [3] = true, [4] = true }, true })
  raises("no whole number", math.random, 0)
end)

test("a behaviour spawns, emits and calls the game", function(world)
  local child = ai.brain { name = "child", memory = { age = 0 } }
  once(world, {}, function(self) self:emit("born", { who = self:spawn(child, { age = 2 }) }) end)
  local event = world:commands()[1]
  expect({ event.kind, event.name, event.args.who.age }, { "event", "born", 2 })
  expect({ world:agents(child), #world:agents(), world:count("child") }, { { event.args.who }, 2, 1 })
  raises("pathfind", host.pathfind)
end)

test("a table given to two constructors is changed by neither", function(world)
  local steps = { function(self) self:log("a"); return false end, function(self) self:log("b") end }
  local either = ai.selector(steps)
  either.name = "either"
  world:spawn(ai.brain { name = "a", run = ai.sequence { ai.optional(ai.sequence(steps)), either } })
  world:tick(0.1)
  expect({ world:log(), steps.name, either.name }, { { "a", "a", "b" }, nil, "either" })
end)

test("an argument too many is an error, unless it is nil", function(world)
  local agent = once(world, {}, function(self)
    self:log(self:time(nil), 1, 2, 3, 4, 5)
    self:emit("shout", 3, 4)
  end)
  expect({ #world:log(), world:commands() }, { 1, {} })
  raises("`self:emit(name, data)` takes at most 2 arguments, but got 3", error, world:errors()[1])
  raises("`world:remove(agent)` takes 1 argument, but got 2", function() world:remove(agent, agent) end)
  raises("`world:time()` takes no argument, but got 2", function() world:time(nil, false) end)
  expect(world:count(), 1)
end)

test("misuse of ai is explained", function()
  local misspelled = "sequnce"
  raises("did you mean `sequence`", function() return ai[misspelled] end)
  raises("takes one table", ai.loop, ai.wait(1))
  raises("takes one table", ai.sequence, {}, {})
  raises("extends", ai.brain, setmetatable({ name = "a" }, { __index = {} }))
  local ring = { name = "ring" }
  ring.run = ring
  raises("contains itself", ai.brain, { name = "a", run = ring })
  raises("holes", ai.brain, { name = "a", run = ai.sequence { [1e9] = ai.wait() } })
end)

test("a last child may be left out with a nil local, but not by a failed lookup", function()
  local steps, nothing = {}, nil
  ai.brain { name = "fine", run = ai.sequence { ai.wait(1), nothing } }
  raises("nil", ai.brain, { name = "slip", run = ai.sequence { ai.wait(1), steps.entre } })
end)

test("syntax keeps its meaning although files are rewritten", function()
  type Pair = { first: number, second: { number } }
  local function id(value) return value end
  local object = { pass = function(_, value) return value end }
  local pair: Pair = id
    { first = 1, second = object:pass -- a comment in between
      { 3 } }
  expect({ -2 ^ 3, 2 ^ -1, 2 ^ 3 ^ 2, pair.second[1] ^ pair.second[1], 2 * 2 ^ id(3) + 1 }, { -8, 0.5, 512, 27, 17 })
  expect({ 2 ^ -id(1) * 4, 2 ^ -1 ^ 2, 3 - 2 ^ (3 :: number) - 1, 2 ^ if pair then 1 else 2 + 3 }, { 2, 0.5, -6, 2 })
  expect(`{#{ 1, 2 }} é {id{ "x" }[1]}`, "2 é x")
  expect(setmetatable({}, { __pow = function(_, n) return n end }) ^ 5, 5)
end)

test("`^=` is `^`, and evaluates its table and key once", function(world)
  local x, visits, box = 1.3, 0, { list = { 2, 3 }, field = 1.3 }
  local function visit(value) visits += 1; return value end
  x ^= 1.7 box.field ^= 1.7; visit(box).list[visit(2)] ^= 2 ^ 2;
  (box).list[1] ^= box.list[1] + 1
  expect({ x, box.field, box.list, visits }, { 1.3 ^ 1.7, 1.3 ^ 1.7, { 8, 81 }, 2 })
  local agent = world:spawn(ai.brain { name = "a", memory = { x = 3 }, on_enter = function(self) self.x ^= 3; self:log("") end })
  world:tick(0.1)
  expect(agent.x, 27)
end)

test("a behaviour can name a brain that the world has", function(world)
  world:spawn(ai.brain { name = "child" })
  local parent = world:spawn(ai.brain { name = "parent", memory = { refusal = "" }, on_enter = function(self)
    self:spawn("child")
    self.refusal = select(2, pcall(function() self:spawn("chidl") end))
  end })
  world:tick(0.1)
  expect({ world:count("child"), parent.refusal:find("did you mean `child`") ~= nil }, { 2, true })
end)

test("pcall and xpcall pass on arguments, results and errors", function()
  expect({ pcall(select, 2, "a", "b", "c") }, { true, "b", "c" })
  expect({ pcall(error, { code = 1 }) }, { false, { code = 1 } })
  expect({ xpcall(math.max, print, 1, 2) }, { true, 2 })
  expect({ xpcall(error, string.upper, "oops", 0) }, { false, "OOPS" })
  expect((pcall(nil)), false)
end)

test("expect compares deeply and says where values differ", function()
  expect({ 1, { 0.3 } }, { 1, { 0.1 + 0.2 } })
  raises("at [2].x expected 3, got 2", expect, { 1, { x = 2 } }, { 1, { x = 3 } })
  raises("at [2] expected nil, got 2", expect, { 1, 2 }, { 1 })
  raises('expected "1", got 1', expect, 1, "1")
end)

local counter = ai.brain { name = "counter", on_enter = function(self) self:emit("hello") end }

local scene = ai.scene {
  name = "count",
  brains = { counter },
  memory = { seconds = 0, heard = {}, clicked = vector.zero },
  on_start = function(world) world:spawn(counter) end,
  on_update = function(world, dt)
    world.memory.seconds += dt
    for _, command in world:commands() do table.insert(world.memory.heard, command.name) end
  end,
  tools = { { name = "mark", use = function(world, cell) world.memory.clicked = cell end } },
  report = function(world) return { seconds = world.memory.seconds, heard = world.memory.heard } end,
}

test("a test can play a scene", function(world)
  world:start(scene)
  world:tick(0.5, 4)
  world:use("mark", vector.create(2, 3, 0))
  expect(world:report(), { seconds = 2, heard = { "hello" } })
  expect({ world.memory.clicked, world:time(), world:ticks() }, { vector.create(2, 3, 0), 2, 4 })
end)

test("a scene can write to the log", function(world)
  world:start(ai.scene { name = "talk", on_start = function(inner) inner:log("begun", { 1 }) end })
  expect(world:log(), { "begun { 1 }" })
end)

test("a scene does not outlast its test", function(world)
  raises("world:start", function() world:report() end)
end)

test("a scene's error is a script error, and it cannot tick its own world", function(world)
  world:start(ai.scene { name = "loop", on_update = function(inner) inner:tick(0.1) end })
  world:tick(0.1)
  expect(world:errors()[1]:match("only a test"), "only a test")
end)

test("`self:go` takes `ai.PREVIOUS`", function(world)
  local agent = world:spawn(ai.brain { name = "guard", run = ai.machine { initial = "idle",
    any = { { to = "hurt", on = "hit" } },
    states = {
      idle = { transitions = { { to = "patrol", on = "start" } } },
      patrol = {},
      hurt = { on = { healed = function(self) self:go(ai.PREVIOUS) end } },
    } } })
  for _, case in { { "start", "patrol" }, { "hit", "hurt" }, { "healed", "patrol" } } do
    world:send(agent, case[1])
    world:tick(0.1)
    expect(world:active(agent), { case[2] })
  end
end)
