-- One table under several names, when it is the runtime that changes it or stores it.

local function hold(id) return { kind = "hold", id = id } end

local unit = ai.brain {
  name = "unit",
  world = { plans = {} },
  memory = { orders = {}, same = {}, order = {}, last = {}, bag = {} },
  on = {
    begin = function(self)
      self.orders = { hold(1), hold(2), hold(3) }
      self.same, self.last = self.orders, self.orders[3]
      self.bag = { inner = { list = self.orders } }
      self.world.plans = { self.bag.inner }
    end,
    add = function(self, id) table.insert(self.same, hold(id)) end,
    mark = function(self) self.order.is_marked = true end,
  },
  run = ai.selector { ai.queue { from = "orders", as = "order", kinds = { hold = ai.wait(1) } }, ai.wait() },
}

local function begin(world)
  local agent = world:spawn(unit)
  world:send(agent, "begin")
  world:tick(0.25, 2)
  return agent
end

local function lengths(world, agent)
  return { #agent.orders, #agent.same, #agent.bag.inner.list, #world.memory.plans[1].list }
end

test("an order that ends leaves the list under all its names", function(world)
  local agent = begin(world)
  for left = 2, 0, -1 do
    world:tick(0.25, 4)
    expect(lengths(world, agent), { left, left, left, left })
    expect(agent.orders == agent.same, true)
  end
  world:send(agent, "add", 4)
  world:tick(0.25)
  expect({ lengths(world, agent), agent.order.id }, { { 1, 1, 1, 1 }, 4 })
end)

test("the names stay one table through a save before each tick", function(world)
  local agent = begin(world)
  for _ = 1, 8 do
    world:load(world:save())
    world:tick(0.25)
  end
  world:send(agent, "mark")
  world:tick(0.25)
  expect(lengths(world, agent), { 1, 1, 1, 1 })
  expect({ agent.last.is_marked, world.memory.plans[1].list[1].is_marked }, { true, true })
end)

test("the order in `as` is the list's entry, and whatever else holds that", function(world)
  local agent = begin(world)
  expect(agent.order == agent.same[1], true)
  world:tick(0.25, 8)
  expect(agent.order == agent.last, true)
  agent.last.id = 30
  expect({ agent.order.id, agent.bag.inner.list[1].id }, { 30, 30 })
  world:tick(0.25, 4)
  expect({ agent.orders, agent.last }, { {}, hold(30) })
end)

test("assigning a key replaces only that key", function(world)
  local agent = begin(world)
  agent.orders = { hold(9) }
  world:tick(0.25, 6)
  expect({ lengths(world, agent), agent.same[1], agent.order }, { { 0, 3, 3, 3 }, hold(1), hold(9) })
end)

test("a test's own locals see the change", function(world)
  local a, b = world:spawn(unit, { orders = { hold(1), hold(2) } }), world:spawn(unit)
  local read, made = a.orders, { hold(1), hold(2) }
  local second = read[2]
  b.orders = made
  world:tick(0.25, 6)
  expect({ #read, #made, read[1] == second, made[1] == b.order }, { 1, 1, true, true })
  second.id, made[1].id = 5, 6
  table.insert(read, hold(7))
  table.insert(made, hold(8))
  world:tick(0.25)
  expect({ a.order.id, b.order.id, a.orders, b.orders }, { 5, 6, { hold(5), hold(7) }, { hold(6), hold(8) } })
end)

test("those who sleep on another name wake", function(world)
  local function watcher(name, condition)
    return ai.brain { name = name, world = { plans = {} }, memory = { seen = {} },
      run = ai.selector { { name = "done", when = condition, run = ai.wait() }, { name = "waiting", run = ai.wait() } } }
  end
  local plain = ai.brain { name = "plain", memory = { orders = {} },
    run = ai.queue { from = "orders", kinds = { hold = ai.wait(1) } } }
  local agent = world:spawn(plain, { orders = { hold(1) } })
  local own, shared = world:spawn(watcher("own", "#seen == 0")), world:spawn(watcher("shared", "#world.plans == 0"))
  own.seen, world.memory.plans = agent.orders, agent.orders
  world:tick(0.25, 3)
  expect({ world:active(own), world:active(shared) }, { { "waiting" }, { "waiting" } })
  world:tick(0.25, 3)
  expect({ world:active(own), world:active(shared) }, { { "done" }, { "done" } })
end)

test("a script's local sees its orders end", function(world)
  local agent = world:spawn(ai.brain { name = "counter", memory = { orders = {}, left = -1 }, run = ai.parallel {
    ai.script(function(self)
      local orders = self.orders
      self:wait(1.5)
      self.left = #orders
      self:wait()
    end),
    ai.queue { from = "orders", kinds = { hold = ai.wait(1) } },
  } }, { orders = { hold(1), hold(2), hold(3) } })
  world:tick(0.25, 8)
  expect(agent.left, 2)
end)

test("a pick among tables writes the list's own entry", function(world)
  local boss = world:spawn(ai.brain { name = "boss", memory = { foes = {} } })
  local lists = {
    ["foes"] = function(agent) return agent.foes end,
    ["bag.foes"] = function(agent) return agent.bag.foes end,
    ["world.foes"] = function() return world.memory.foes end,
    ["boss.foes"] = function() return boss.foes end,
    ["#foes == 0 and world.foes or foes"] = function() return world.memory.foes end,
  }
  for among, list in lists do
    local agent = world:spawn(ai.brain {
      name = among, world = { foes = {} }, memory = { foes = {}, bag = { foes = {} }, boss = ai.agent, foe = {} },
      run = ai.sequence {
        ai.pick { as = "foe", among = among, considerations = { { input = "place.health", range = { 0, 10 } } } },
        ai.wait(0.5),
        function(self) self.foe.health -= 1 end,
        ai.wait(),
      },
    }, { boss = boss })
    table.clear(list(agent))
    for _, health in { 2, 8, 5 } do table.insert(list(agent), { health = health }) end
    world:tick(0.25)
    world:load(world:save())
    world:tick(0.25, 3)
    expect({ among, list(agent)[2].health, agent.foe == list(agent)[2] }, { among, 7, true })
  end
end)

test("a pick draws among equal tables, and leaves `config` alone", function(world)
  local function hitter(among)
    return world:spawn(ai.brain { name = among, config = { foes = { { hits = 0 } } },
      memory = { foes = { { hits = 0 }, { hits = 0 } }, foe = {}, picked = {} },
      run = ai.sequence {
        ai.pick { as = "foe", among = among, top = 2 },
        function(self) self.picked[table.find(self.foes, self.foe) or 3] = true end,
      } })
  end
  local own, configured = hitter("foes"), hitter("config.foes")
  world:tick(0.25, 30)
  expect({ own.picked, configured.picked }, { { true, true }, { [3] = true } })
end)
