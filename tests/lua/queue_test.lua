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
