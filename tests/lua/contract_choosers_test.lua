local support = require("./support")
local busy, say, spawn, traced = support.busy, support.say, support.spawn, support.traced

local function once(node)
  return ai.sequence { ai.optional(node), ai.wait() }
end

local thing = ai.brain { name = "thing", memory = { worth = 0.5 }, body = { tags = "thing" } }

test("a branch with start that would fail its leading check does not take over", function(world)
  local agent = spawn(world, { a = true, b = false }, ai.selector {
    { start = "a", run = { run = ai.sequence { ai.check("a"), ai.check("b"), busy("first") } } },
    busy("second"),
  })
  world:tick(1, 5)
  expect(world:log(), { "+second" })
  agent.b = true
  world:tick(1)
  expect(world:log(), { "-second interrupted", "+first" })
end)

test("a branch that takes over and fails gives the tick to the next in order", function(world)
  local agent = spawn(world, { a = false }, ai.selector { { when = "a", run = say("try", false) }, busy("rest") })
  world:tick(0.1)
  agent.a = true
  world:tick(0.1, 2)
  expect(world:log(), { "+rest", "-rest interrupted", "try", "+rest" })
  agent.a = false
  world:tick(0.1)
  agent.a = true
  world:tick(0.1)
  expect(world:log(), { "-rest interrupted", "try", "+rest" })
end)

test("with no backoff, failing children are still entered only once an update", function(world)
  for _, chooser in { ai.selector, ai.layers, ai.utility, ai.actions } do
    local agent = spawn(world, {}, chooser { backoff = 0, { run = say("a", false) }, { run = say("b", false) } })
    world:tick(1, 2)
    expect(world:log(), { "a", "b", "a", "b" })
    world:remove(agent)
  end
end)

test("a timeout earns a backoff in layers, utility and action lists", function(world)
  for _, chooser in { ai.layers, ai.utility, ai.actions } do
    local agent = spawn(world, {}, chooser { backoff = 3, { name = "a", weight = if chooser == ai.utility then 2 else nil, timeout = 1, run = ai.wait() }, busy("b") })
    local seen = ""
    for _ = 1, 5 do
      world:tick(1)
      seen ..= world:active(agent)[1]
    end
    expect(seen, "abbba")
  end
end)

test("backoff outlasts the failure of its utility chooser", function(world)
  spawn(world, {}, ai.utility { backoff = 5, { run = say("try", false) } })
  world:tick(1, 5)
  expect(world:log(), { "try" })
end)

test("an earlier plain layer beats any urgency, and a later one yields to the least", function(world)
  local agent = spawn(world, { danger = false, need = false }, ai.layers {
    margin = 50,
    { name = "flee", when = "danger" },
    { name = "a", when = "need", urgency = -2 },
    { name = "b", when = "need", urgency = -1 },
    { name = "idle" },
  })
  world:tick(1)
  agent.need = true
  world:tick(1)
  expect(world:active(agent), { "b" })
  agent.danger = true
  world:tick(1)
  expect(world:active(agent), { "flee" })
end)

test("a layer that is done is not entered again in that update", function(world)
  local agent = spawn(world, {}, ai.layers { traced("a", { done = true }), busy("b") })
  world:tick(1)
  expect({ world:log(), world:active(agent) }, { { "+a", "-a success", "+b" }, { "b" } })
end)

test("an action list interrupts later items last to first", function(world)
  local agent = spawn(world, { big = false }, ai.actions {
    lanes = { "x", "y" },
    busy("big", { when = "big" }),
    busy("a", { lanes = { "x" } }),
    busy("b", { lanes = { "y" } }),
  })
  world:tick(1)
  world:log()
  agent.big = true
  world:tick(1)
  expect(world:log(), { "-b interrupted", "-a interrupted", "+big" })
end)

test("an item that waits for a committed one interrupts nothing meanwhile", function(world)
  local agent = spawn(world, { big = false }, ai.actions {
    lanes = { "x", "y" },
    busy("big", { when = "big" }),
    busy("a", { lanes = { "x" } }),
    busy("b", { lanes = { "y" }, commit = true }),
  })
  world:tick(1)
  agent.big = true
  world:tick(1, 2)
  expect(world:active(agent), { "a", "b" })
end)

test("a running option goes on after its start lapses, but not after its score falls to 0", function(world)
  local agent = spawn(world, { go = true, x = 1 }, once(ai.utility { busy("a", { start = "go", considerations = { { input = "x" } } }) }))
  world:tick(1)
  agent.go = false
  world:tick(1)
  expect(world:active(agent), { "a" })
  agent.x = 0
  world:tick(1)
  expect(world:active(agent), {})
end)

local function picker(fields)
  fields.each, fields.as = "list", "target"
  fields.considerations = { { input = "target.worth" } }
  fields.run = ai.wait()
  fields.on_enter = function(self) self:log(`+{self.target.worth}`) end
  fields.on_exit = function(self) self:log(`-{self.target and self.target.worth}`) end
  return ai.brain { name = "picker", memory = { list = {}, target = ai.agent }, run = ai.utility { fields } }
end

test("on a change of target, on_exit sees the old one and on_enter the new", function(world)
  local a, b = world:spawn(thing), world:spawn(thing, { worth = 0.25 })
  world:spawn(picker {}, { list = { a, b } })
  world:tick(1)
  b.worth = 1
  world:tick(1)
  expect(world:log(), { "+0.5", "-0.5", "+1" })
end)

test("a committed option keeps its target until that is removed", function(world)
  local a, b = world:spawn(thing), world:spawn(thing, { worth = 0.25 })
  world:spawn(picker { commit = true }, { list = { a, b } })
  world:tick(1)
  b.worth = 1
  world:tick(1)
  expect(world:log(), { "+0.5" })
  world:remove(a)
  world:tick(1)
  expect(world:log(), { "-nil", "+1" })
end)

test("a claim and each share the targets out among agents", function(world)
  local list = { world:spawn(thing), world:spawn(thing, { worth = 0.25 }) }
  local brain = picker { claim = "target" }
  for _ = 1, 3 do
    world:spawn(brain, { list = list })
  end
  world:tick(1, 3)
  expect(world:log(), { "+0.5", "+0.25" })
end)

test("round robin keeps its turn through a load and a reload", function(world)
  local function brain()
    return ai.brain { name = "subject", run = ai.round_robin { say("a"), say("b"), say("c") } }
  end
  world:spawn(brain())
  world:tick(1)
  world:load(world:save())
  world:tick(1)
  world:reload(brain())
  world:tick(1, 2)
  expect(world:log(), { "a", "b", "c", "a" })
end)

test("a planner is a task of another, and a method may achieve what already holds", function(world)
  spawn(world, { axe = false, wood = false }, once(ai.planner {
    goals = { { name = "camp", methods = { { ai.achieve("wood"), ai.achieve("wood"), "light" } } } },
    tasks = {
      { name = "light", run = say("light") },
      ai.planner {
        name = "get wood",
        post = "wood = true",
        goals = { { name = "chop", pre = "axe", run = say("chop") } },
        tasks = { { name = "fetch", post = "axe = true", run = say("fetch") } },
      },
    },
  }))
  world:tick(1, 3)
  expect(world:log(), { "fetch", "chop", "light" })
end)

test("a task with a cooldown is not run twice in a row by one plan", function(world)
  local agent = spawn(world, { n = 0 }, ai.planner {
    goals = { busy("rich", { pre = "n >= 2" }) },
    tasks = { { name = "dig", post = "n += 1", cooldown = 5 } },
  })
  world:tick(1, 3)
  expect(agent.n, 1)
  world:tick(1, 20)
  expect({ agent.n, world:active(agent) }, { 2, { "rich" } })
end)

test("a free task that changes nothing useful does not hang a search", function(world)
  local agent = spawn(world, { on = false, wood = false }, ai.planner {
    goals = { busy("burn", { pre = "wood and not on" }) },
    tasks = { { name = "flip", post = "on = not on", cost = 0 }, { name = "chop", pre = "on", post = "wood = true" } },
  })
  world:tick(1)
  expect(world:active(agent), { "burn" })
end)

test("a load on every tick changes nothing in a brain of all choosers", function(world)
  local function work(name)
    return traced(name, { run = ai.sequence { ai.wait("random(0.1, 0.6)"), function() return math.random() < 0.7 end } })
  end
  local brain = ai.brain {
    name = "all",
    body = { speed = 3 },
    memory = { m = ai.meter { rate = 1 }, n = 0, target = ai.agent },
    on = { arrived = function(self) self:broadcast("news") end },
    run = ai.machine {
      initial = "a",
      any = { { to = "startled", on = "news" } },
      states = {
        startled = { transitions = { { to = ai.PREVIOUS, after = 0.2 } } },
        a = ai.layers {
          transitions = { { to = "b", after = "random(1, 3)" } },
          { start = "m > 2", done = "m < 1", run = ai.sequence { work("rest"), ai.set("m -= 1") } },
          ai.actions { lanes = { "x", "y" }, { lanes = { "x" }, run = ai.random { work("p"), work("q") } }, { lanes = { "y" }, cooldown = 0.5, run = work("r") } },
        },
        b = ai.utility {
          every = 0.3,
          transitions = { { to = "a", after = 3 } },
          { claim = "target", cooldown = 2, run = ai.sequence { ai.seek { tags = "thing", as = "target" }, ai.move_to("vector(random(0, 5), 5)") } },
          ai.planner {
            weight = 0.5,
            budget = 2,
            goals = { { name = "spend", pre = "n >= 3", post = "n = 0", run = work("buy") } },
            tasks = { { name = "earn", post = "n += 1", run = ai.retry { attempts = 2, work("dig") } } },
          },
        },
      },
    },
  }
  world:set_grid(ai.grid { width = 6, height = 6 })
  world:spawn(thing, { position = vector.create(4, 1) })
  world:spawn(brain)
  world:spawn(brain)
  local start = world:save()
  world:tick(0.1, 200)
  local log, hash = world:log(), world:hash()
  expect(#log > 50, true)
  world:load(start)
  for _ = 1, 200 do
    world:tick(0.1)
    world:load(world:save())
    world:reload(brain)
  end
  expect({ world:log(), world:hash() }, { log, hash })
end)
