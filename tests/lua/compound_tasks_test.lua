local support = require("./support")
local once, say, spawn, task = support.once, support.say, support.spawn, support.task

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

test("compound tasks try their methods in order, backtrack, and may chain", function(world)
  local agent = spawn(world, { key = false, open = false, strong = false }, ai.planner {
    goals = { { name = "rob", methods = { { "get_in", "loot" } } } },
    tasks = {
      { name = "get_in", methods = { { pre = "strong", "smash" }, { "knock" }, { ai.achieve("key"), "unlock" } } },
      task("smash", { post = "open = true" }),
      task("knock", {}),
      task("pickpocket", { post = "key = true" }),
      task("unlock", { pre = "key", post = "open = true" }),
      task("loot", { pre = "open" }),
    },
  })
  world:tick(1)
  expect(world:plan(agent), { "pickpocket", "unlock", "loot" })
end)

local function brain(memory, planner)
  return ai.brain { name = "subject", memory = memory, run = ai.planner(planner) }
end

test("a chain uses a compound task by its effects, and another way when its methods fail", function(world)
  local subject = brain({ lamp = false, key = false, shop_open = true }, {
    goals = { task("explore", { pre = "lamp" }) },
    tasks = {
      { name = "buy_lamp", post = "lamp = true", methods = { { pre = "shop_open", "queue", "pay" } } },
      task("queue", {}),
      task("pay", {}),
      task("build_lamp", { post = "lamp = true", cost = 5 }),
    },
  })
  local buyer, builder = world:spawn(subject), world:spawn(subject, { shop_open = false })
  world:tick(1)
  expect({ world:plan(buyer), world:plan(builder) }, { { "queue", "pay", "explore" }, { "build_lamp", "explore" } })
  world:tick(1, 2)
  expect({ buyer.lamp, world:plan(buyer) }, { true, { "explore" } })
end)

local function traced_task(name, fields)
  fields.on_enter = function(self) self:log("+" .. name) end
  fields.on_exit = function(self, reason) self:log("-" .. name .. " " .. reason) end
  return task(name, fields)
end

test("a compound task's when guards its steps", function(world)
  local agent = world:spawn(brain({ quiet = true }, {
    goals = { { name = "rob", methods = { { "sneak" }, { "storm" } } } },
    tasks = { { name = "sneak", when = "quiet", methods = { { "creep" } } }, traced_task("creep", {}), traced_task("storm", {}) },
  }))
  world:tick(0.1)
  agent.quiet = false
  world:tick(0.1, 2)
  expect(world:log(), { "+creep", "-creep interrupted", "+storm" })
end)

test("a method goes on only if what it set out to achieve came true", function(world)
  local agent = world:spawn(brain({ there = false }, {
    goals = { { name = "visit", methods = { { ai.achieve("there"), "greet" } } } },
    tasks = { task("walk", { expect = "there = true" }), task("greet", {}) },
  }))
  world:tick(1, 3)
  expect(world:plan(agent), { "walk", "greet" })
  agent.there = true
  world:tick(1)
  expect(world:plan(agent), { "greet" })
end)

local function expect_words(text, words)
  expect(if string.find(tostring(text), words, 1, true) then words else tostring(text), words)
end

test("recursion that never ends gives up", function(world)
  local agent = world:spawn(brain({ n = 0 }, {
    goals = { { name = "climb", methods = { { "up" } } }, task("idle", { weight = 0.1 }) },
    tasks = { { name = "up", methods = { { pre = "n < 0" }, { "step", "up" } } }, task("step", { post = "n += 1" }) },
  }))
  world:tick(0.1)
  expect(world:plan(agent), { "idle" })
  expect_words(world:why(agent, "climb"), "gave up")
end)
