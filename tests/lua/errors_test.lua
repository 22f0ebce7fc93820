local support = require("./support")
local busy, once, say, spawn = support.busy, support.once, support.say, support.spawn

local function boom()
  error("boom")
end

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

test("a script error is reported with its place and stops no other agent", function(world)
  spawn(world, { hunger = 0 }, { on_update = function(self) self.hungr = 1 end })
  local healthy = world:spawn(ai.brain { name = "healthy", memory = { ticks = 0 },
    on_update = function(self) self.ticks = self.ticks + 1 end })
  world:tick(0.1, 3)
  expect(healthy.ticks, 3)
  local first = world:errors()[1]
  expect(first:find("hungr", 1, true) ~= nil, true)
  expect(first:find("errors_test%.lua:%d+") ~= nil, true)
end)
