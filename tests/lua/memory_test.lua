local support = require("./support")
local busy, raises, spawn = support.busy, support.raises, support.spawn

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

test("a key may be used before the behaviour that declares it", function(world)
  local agent = spawn(world, {}, ai.sequence { ai.set("late += 1"), { memory = { late = 4 }, run = ai.wait() } })
  world:tick(0.1)
  expect(agent.late, 5)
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

test("a meter is clamped between the assignments of one list", function(world)
  local agent = spawn(world, { m = ai.meter { min = 0, max = 10 } }, ai.set("m += 50; m -= 3"))
  world:tick(1)
  expect(agent.m, 7)
end)

local function once(world, memory, action)
  local agent = world:spawn(ai.brain { name = "subject", memory = memory, on_enter = action })
  world:tick(0.1)
  return agent
end

test("every type of key can be read and written", function(world)
  local agent = once(world, { n = 1, b = false, s = "a", v = vector.zero, t = {}, who = ai.agent }, function(self)
    self.n += 1
    self.b = not self.b
    self.s ..= "b"
    self.v += vector.one
    self.t = { 1, x = { self.s } }
    self.who = self
  end)
  expect({ agent.n, agent.b, agent.s, agent.v, agent.t, agent.who }, { 2, true, "ab", vector.one, { 1, x = { "ab" } }, agent })
end)

test("writes are checked and clamped whichever way they are made", function(world)
  local agent = once(world, { level = ai.meter { max = 5 }, seen = {} }, function(self)
    local me, key = self, "level"
    self.level = 9
    table.insert(self.seen, self.level)
    me.level = 8
    table.insert(self.seen, me.level)
    self[key] = 7
    table.insert(self.seen, self[key])
    raises("holds a number", function() self.level = "7" end)
    raises("holds a number", function() me.level = nil end)
    raises("did you mean `level`", function() return self.levle end)
    raises("with a colon", function() self.log("hello") end)
    raises("read-only", function() self.config[key] = 1 end)
  end)
  expect(agent.seen, { 5, 5, 5 })
end)

test("a table changes in place, and `table.clone` copies it", function(world)
  local agent = once(world, { list = { 1 }, copy = {} }, function(self)
    local alias = self.list
    table.insert(self.list, 2)
    self.copy = table.clone(alias)
    table.insert(alias, 3)
  end)
  expect({ agent.list, agent.copy }, { { 1, 2, 3 }, { 1, 2 } })
end)

test("assigning a table ends the changes in place", function(world)
  local agent = once(world, { list = { 1 } }, function(self)
    local old = self.list
    self.list = { 9 }
    old[1] = 5
    table.insert(self.list, 10)
  end)
  expect(agent.list, { 9, 10 })
end)

test("tables in data and in the shared memory change in place too", function(world)
  world:spawn(ai.brain { name = "a", world = { names = {} }, data = { mine = {} }, on_update = function(self)
    table.insert(self.data.mine, "x")
    table.insert(self.world.names, #self.data.mine)
  end })
  world:tick(0.1, 2)
  expect(world.memory.names, { 1, 2 })
end)

test("a test changes tables in place, and the next tick sees it", function(world)
  local agent = world:spawn(ai.brain { name = "a", memory = { list = {} },
    on_update = function(self) table.insert(self.list, #self.list) end })
  table.insert(agent.list, "first")
  world:tick(0.1)
  expect(agent.list, { "first", 1 })
end)
