local support = require("./support")

local unit = ai.brain {
  name = "unit", memory = { orders = {}, order = {}, hurt = false },
  on = { order_failed = function(self, order) self:log(`failed {order.kind}`) end },
  run = ai.selector {
    support.busy("flee", { when = "hurt" }),
    ai.queue { name = "obey", from = "orders", as = "order", kinds = {
      rest = support.traced("rest", { run = ai.wait("order.seconds") }),
      fumble = ai.check(false),
    } },
    support.busy("idle"),
  },
}

local function rest(seconds) return { kind = "rest", seconds = seconds } end

test("orders run in turn, and appending disturbs nothing", function(world)
  local agent = world:spawn(unit, { orders = { rest(1) } })
  world:tick(0.25, 2)
  table.insert(agent.orders, rest(2))
  world:tick(0.25)
  expect(world:log(), { "+rest" })
  world:tick(0.25, 12)
  expect({ world:log(), agent.orders }, { { "-rest success", "+rest", "-rest success", "+idle" }, {} })
  expect(world:why(agent, "obey"):find("`orders` is empty", 1, true) ~= nil, true)
end)

test("another first order takes over at once, and the old one is still due", function(world)
  local agent = world:spawn(unit, { orders = { rest(9) } })
  world:tick(0.25)
  table.insert(agent.orders, 1, rest(1))
  world:tick(0.25)
  expect({ world:log(), agent.order }, { { "+rest", "-rest interrupted", "+rest" }, rest(1) })
  world:tick(0.25, 5)
  expect(agent.orders, { rest(9) })
end)

test("an order that was interrupted from above is taken up again", function(world)
  local agent = world:spawn(unit, { orders = { rest(9) } })
  for _, hurt in { false, true, false } do
    agent.hurt = hurt
    world:tick(0.25)
  end
  expect({ world:active(agent), #agent.orders }, { { "obey", "rest" }, 1 })
end)

test("a failure is told, and the next order begins without backoff", function(world)
  local agent = world:spawn(unit, { orders = { { kind = "fumble" }, rest(9) } })
  world:tick(0.25, 2)
  expect({ world:log(), agent.orders }, { { "+rest", "failed fumble" }, { rest(9) } })
end)

test("an unknown kind is an error, and holds up nothing", function(world)
  local agent = world:spawn(unit, { orders = { { kind = "rset" }, 5, rest(9) } })
  world:tick(0.25)
  expect({ world:errors()[1]:find("did you mean `rest`", 1, true) ~= nil, agent.orders }, { true, { rest(9) } })
end)

test("an order that is changed in place goes on, unless its kind is another", function(world)
  local agent = world:spawn(unit, { orders = { rest(9), rest(1) } })
  world:tick(0.25)
  agent.orders[1].note = "slowly"
  world:tick(0.25)
  expect({ world:log(), agent.order.note }, { { "+rest" }, "slowly" })
  agent.order.kind = "fumble"
  world:tick(0.25, 2)
  expect({ world:log(), agent.orders }, { { "-rest interrupted", "+rest", "failed fumble" }, { rest(1) } })
end)

local counting = { done = "order.count >= 4", on_update = function(self) self.order.count += 1 end, run = ai.wait() }
local counter = ai.brain {
  name = "counter", memory = { orders = {}, urgent = {}, order = {} },
  run = ai.selector {
    ai.queue { name = "hurry", from = "urgent", as = "order", kinds = { rest = ai.wait("order.seconds") } },
    ai.queue { name = "obey", from = "orders", as = "order", kinds = {
      count = support.traced("count", counting), rest = ai.wait("order.seconds"),
    } },
    ai.wait(),
  },
}
local COUNT = { kind = "count", count = 0 }

test("an order keeps what its behaviour wrote while others run", function(world)
  for _, list in { "orders", "urgent" } do
    local agent = world:spawn(counter, { orders = { { kind = "count", count = 0 } } })
    world:tick(0.25, 2)
    table.insert(agent[list], 1, rest(0.5))
    world:tick(0.25)
    expect({ agent.order, agent.orders[#agent.orders].count }, { rest(0.5), 2 })
    world:tick(0.25, 6)
    expect({ agent.order.count, agent.orders }, { 4, {} })
    expect(world:log(), { "+count", "-count interrupted", "+count", "-count success" })
  end
end)

test("an order that is a constant is copied at its first write", function(world)
  local agent = world:spawn(counter)
  agent.orders = { COUNT, COUNT }
  world:tick(0.25, 2)
  expect({ agent.order.count, agent.orders[1] == COUNT }, { 2, true })
  world:tick(0.25, 12)
  expect({ world:log(), agent.orders }, { { "+count", "-count success", "+count", "-count success" }, {} })
end)

test("a list that is written anew with an equal first order disturbs nothing", function(world)
  local agent = world:spawn(counter, { orders = { { kind = "count", count = 0 } } })
  world:tick(0.25, 2)
  agent.orders = { table.clone(agent.orders[1]) }
  world:tick(0.25, 4)
  expect({ world:log(), agent.orders }, { { "+count", "-count success" }, {} })
end)

test("a behaviour may take its order off the list, or write it and then clear the key", function(world)
  local steps = {
    function(self) table.remove(self.orders, 1) end,
    function(self)
      self.order.is_done = true
      self.order = {}
    end,
  }
  for _, step in steps do
    local queue = ai.queue { from = "orders", as = "order", kinds = { go = ai.sequence { support.say("go"), step } } }
    local agent = support.spawn(world, { orders = { { kind = "go" }, { kind = "go" } }, order = {} }, queue)
    world:tick(0.25, 5)
    expect({ world:log(), agent.orders }, { { "go", "go" }, {} })
  end
end)

test("`restart_on` begins an order again when it is changed in place", function(world)
  local queue = ai.queue { from = "orders", as = "order", kinds = {
    rest = support.traced("rest", { restart_on = "order", run = ai.wait("order.seconds") }),
  } }
  local agent = support.spawn(world, { orders = { rest(9) }, order = {} }, queue)
  world:tick(0.25, 2)
  agent.orders[1].seconds = 1
  world:tick(0.25, 6)
  expect({ world:log(), agent.orders }, { { "+rest", "-rest interrupted", "+rest", "-rest success" }, {} })
end)
