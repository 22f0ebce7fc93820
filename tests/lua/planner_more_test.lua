local function task(name, fields)
  fields.name = name
  fields.run = fields.run or ai.wait(1)
  return fields
end

local function traced(name, fields)
  fields.on_enter = function(self) self:log("+" .. name) end
  fields.on_exit = function(self, reason) self:log("-" .. name .. " " .. reason) end
  return task(name, fields)
end

local function brain(memory, planner)
  return ai.brain { name = "subject", memory = memory, run = ai.planner(planner) }
end

local function expect_words(text, words)
  expect(if string.find(tostring(text), words, 1, true) then words else tostring(text), words)
end

local function refused(words, memory, planner)
  local ok, message = pcall(brain, memory, planner)
  expect(ok, false)
  expect_words(message, words)
end

test("strings are planned over, and a cost is read from memory as it would be", function(world)
  local agent = world:spawn(brain({ at = "home", boots = false }, {
    goals = { task("dig", { pre = "at == 'mine'" }) },
    tasks = {
      task("climb", { pre = "at == 'hill'", post = "at = 'mine'", cost = "boots and 1 or 10" }),
      task("walk", { pre = "at == 'home'", post = "at = 'hill'" }),
      task("lace_up", { pre = "at == 'home'", post = "boots = true", cost = 2 }),
    },
  }))
  world:tick(0.1)
  expect(world:plan(agent), { "lace_up", "walk", "climb", "dig" })
end)

test("a plan may move between other agents and be priced by the distance", function(world)
  local place = ai.brain { name = "place", memory = { position = vector.create(0, 0, 0), food = false } }
  local function at(x, food) return world:spawn(place, { position = vector.create(x, 0, 0), food = food }) end
  local function visit(key)
    return task("visit_" .. key, { post = `here = {key}`, cost = `distance(here, {key})` })
  end
  local agent = world:spawn(brain({ here = ai.agent, a = ai.agent, b = ai.agent, c = ai.agent, gone = ai.agent }, {
    goals = { task("eat", { pre = "here.food" }) },
    tasks = { visit("gone"), visit("a"), visit("b"), visit("c") },
  }), { here = at(0, false), a = at(9, true), b = at(-1, false), c = at(-4, true) })
  world:tick(0.1)
  expect(world:plan(agent), { "visit_c", "eat" })
end)

test("a meter is clamped in a plan as it is in memory", function(world)
  local agent = world:spawn(brain({ fuel = ai.meter { rate = 0, min = 0, max = 3 }, trips = 0 }, {
    goals = { task("arrive", { pre = "trips >= 2" }) },
    tasks = { task("fill", { post = "fuel += 10" }), task("drive", { pre = "fuel >= 2", post = "fuel -= 2; trips += 1" }) },
  }))
  world:tick(0.1)
  expect(world:plan(agent), { "fill", "drive", "fill", "drive", "arrive" })
end)

test("a task whose gate is closed is not planned with, and why names it", function(world)
  local agent = world:spawn(brain({ wood = false, day = false }, {
    goals = { task("burn", { pre = "wood" }), task("idle", { weight = 0.1, run = ai.wait() }) },
    tasks = { task("chop", { start = "day", post = "wood = true" }) },
  }))
  world:tick(0.1)
  expect(world:plan(agent), { "idle" })
  expect_words(world:why(agent, "burn"), "`chop` would provide `wood` but cannot be used")
  agent.day = true
  world:tick(0.1, 10)
  expect(world:plan(agent), { "chop", "burn" })
end)

test("why tells a missing provider from a search that gave up", function(world)
  local agent = world:spawn(brain({ key = false, open = false, n = 0, m = 0 }, {
    limit = 400,
    goals = {
      task("enter", { weight = 5, pre = "open" }),
      task("count", { weight = 4, pre = "n >= 300" }),
      task("halve", { weight = 3, pre = "n + m == 0.5" }),
      task("idle", { weight = 2, run = ai.wait() }),
      task("nap", { weight = 1 }),
    },
    tasks = {
      task("unlock", { pre = "key", post = "open = true" }),
      task("tally", { post = "n += 1" }),
      task("mark", { post = "m += 1" }),
    },
  }))
  world:tick(0.1)
  expect(world:plan(agent), { "idle" })
  expect_words(world:why(agent, "enter"), "no plan exists: no task provides `key`, which `unlock` needs")
  expect_words(world:why(agent, "count"), "gave up at 256 steps")
  expect_words(world:why(agent, "halve"), "gave up after 400 expansions")
  expect_words(world:why(agent, "nap"), "`idle`")
  expect_words(world:why(agent, "tally"), "plan")
end)

local function slow_counter()
  return brain({ n = 0, keen = false }, {
    budget = 2,
    goals = {
      traced("count", { pre = "n >= 7", considerations = { { input = "keen" } } }),
      traced("idle", { weight = 0.1, run = ai.wait() }),
    },
    tasks = { task("tally", { post = "n += 1" }) },
  })
end

test("a search is spread over updates while the current plan runs", function(world)
  local agent = world:spawn(slow_counter())
  world:tick(0.1)
  agent.keen = true
  world:tick(0.1, 3)
  expect({ world:plan(agent), world:log() }, { { "idle" }, { "+idle" } })
  expect_words(world:why(agent, "count"), "searching")
  world:tick(0.1)
  expect({ #world:plan(agent), world:log() }, { 8, { "-idle interrupted" } })
end)

test("a search is dropped when its goal is no longer wanted", function(world)
  local agent = world:spawn(slow_counter())
  world:tick(0.1)
  agent.keen = true
  world:tick(0.1, 2)
  agent.keen = false
  world:tick(0.1, 10)
  expect({ world:plan(agent), world:log() }, { { "idle" }, { "+idle" } })
end)

test("a plan that was found from stale memory does not interrupt the current one", function(world)
  local agent = world:spawn(slow_counter())
  world:tick(0.1)
  agent.keen = true
  world:tick(0.1)
  agent.n = -1
  world:tick(0.1, 3)
  expect(world:plan(agent), { "idle" })
  world:tick(0.1, 4)
  expect(#world:plan(agent), 9)
end)

test("a half-done search and a plan go on the same after a load", function(world)
  local agent = world:spawn(slow_counter(), { keen = true })
  for _, ticks in { 2, 3 } do
    world:tick(0.5, ticks)
    local save = world:save()
    world:tick(0.5, 2)
    local hash, plan = world:hash(), world:plan(agent)
    world:load(save)
    world:tick(0.5, 2)
    expect({ world:hash(), world:plan(agent) }, { hash, plan })
    expect(#plan > 0, true)
  end
end)

local function camp(tasks, budget)
  local known = {
    fetch = { post = "axe = true" },
    chop = { pre = "axe", post = "wood = true" },
    gather = { post = "wood = true", cost = 9 },
    steal = { post = "wood = true", cost = 0 },
  }
  for i, name in tasks do tasks[i] = task(name, known[name]) end
  return brain({ axe = false, wood = false }, { goals = { task("burn", { pre = "wood" }) }, tasks = tasks, budget = budget })
end

test("a reload keeps a plan whose tasks have moved, and drops one that has lost a task", function(world)
  local agent = world:spawn(camp { "fetch", "chop" })
  world:tick(0.25)
  world:reload(camp { "gather", "chop", "fetch" })
  world:tick(0.25)
  expect(world:plan(agent), { "fetch", "chop", "burn" })
  world:reload(camp { "fetch", "gather" })
  world:tick(0.25, 4)
  expect({ agent.axe, world:plan(agent) }, { true, { "gather", "burn" } })
end)

test("a reload that changes the tasks starts a half-done search again", function(world)
  local agent = world:spawn(camp({ "fetch", "chop" }, 1))
  world:tick(0.25)
  expect(world:plan(agent), {})
  world:reload(camp({ "steal", "fetch", "chop" }, 1))
  world:tick(0.25)
  expect(world:plan(agent), { "steal", "burn" })
end)

test("a goal with each is planned for its best target that has a plan", function(world)
  local tree = ai.brain { name = "tree", memory = { fruit = 0, height = 0 } }
  local tall, low = world:spawn(tree, { fruit = 0.9, height = 9 }), world:spawn(tree, { fruit = 0.5, height = 2 })
  local agent = world:spawn(brain({ trees = {}, tree = ai.agent, reach = ai.meter { rate = 0, min = 0, max = 3 } }, {
    goals = { task("pick", {
      each = "trees", as = "tree", considerations = { { input = "tree.fruit" } }, pre = "reach >= tree.height",
    }) },
    tasks = { task("stack", { post = "reach += 1" }) },
  }), { trees = { tall, low } })
  world:tick(0.1)
  expect({ agent.tree, world:plan(agent) }, { low, { "stack", "stack", "pick" } })
  world:remove(low)
  world:tick(0.1)
  expect(world:plan(agent), {})
end)

test("a committed goal holds off choosers above during its whole plan", function(world)
  local agent = world:spawn(ai.brain { name = "subject", memory = { n = 0, alarm = false }, run = ai.layers {
    task("flee", { start = "alarm", run = ai.wait() }),
    ai.planner {
      goals = { { name = "count", pre = "n >= 3", commit = true } },
      tasks = { task("tally", { post = "n += 1" }) },
    },
  } })
  world:tick(1)
  agent.alarm = true
  world:tick(1, 5)
  expect({ agent.n, world:active(agent) }, { 3, { "flee" } })
end)

test("why explains a goal without a plan after the planner has failed for it", function(world)
  local agent = world:spawn(brain({ egg = false, hen = false }, {
    goals = { task("breakfast", { pre = "egg" }) },
    tasks = { task("lay", { pre = "hen", post = "egg = true" }), task("hatch", { pre = "egg", post = "hen = true" }) },
  }))
  world:tick(0.1, 2)
  expect_words(world:why(agent, "breakfast"), "no plan exists: the tasks that lead to `egg` all wait for one another")
end)

test("a committed step holds off a better goal until it ends, and a committed goal until its plan does", function(world)
  local function spawn(step_commits, goal_commits)
    return world:spawn(ai.brain { name = `subject_{step_commits}`, memory = { n = 0, danger = 0 }, run = ai.planner {
      goals = {
        task("count", { weight = 0.5, pre = "n >= 3", commit = goal_commits }),
        task("flee", { considerations = { { input = "danger" } }, run = ai.wait() }),
      },
      tasks = { task("tally", { post = "n += 1", commit = step_commits }) },
    } })
  end
  local by_step, by_goal = spawn(true, false), spawn(false, true)
  world:tick(0.5)
  by_step.danger, by_goal.danger = 1, 1
  world:tick(0.5, 12)
  expect({ by_step.n, world:plan(by_step), by_goal.n, world:plan(by_goal) }, { 1, { "flee" }, 3, { "flee" } })
end)

test("a goal's when guards its whole plan, and its start only the choice", function(world)
  local agent = world:spawn(brain({ wood = false, safe = true, cold = true }, {
    goals = { traced("burn", { pre = "wood", when = "safe", start = "cold" }), task("idle", { weight = 0.1 }) },
    tasks = { traced("chop", { post = "wood = true" }) },
  }))
  world:tick(0.5)
  agent.safe = false
  world:tick(0.5)
  expect({ world:log(), world:plan(agent) }, { { "+chop", "-chop interrupted" }, { "idle" } })
  agent.safe = true
  world:tick(0.5)
  agent.cold = false
  world:tick(0.5, 2)
  expect(world:log(), { "+chop", "-chop success", "+burn" })
end)

test("a failing task is passed over for longer each time", function(world)
  world:spawn(brain({ wood = false }, {
    goals = { task("burn", { pre = "wood", run = ai.check(false) }) },
    tasks = { task("beg", { post = "wood = true", run = function(self) self:log("beg") return false end }) },
  }))
  local tries = {}
  for tick = 1, 80 do
    world:tick(0.25)
    if #world:log() > 0 then table.insert(tries, tick) end
  end
  expect(#tries >= 3 and #tries <= 5, true)
  expect(tries[3] - tries[2] > tries[2] - tries[1], true)
end)

test("with no plan for a goal that is wanting, the planner fails", function(world)
  local agent = world:spawn(ai.brain { name = "subject", memory = { fed = true, wings = false }, run = ai.selector {
    ai.planner { goals = { { name = "be_fed", pre = "fed" }, task("fly", { pre = "wings" }) } },
    task("sulk", {}),
  } })
  world:tick(0.1)
  expect(world:active(agent), { "sulk" })
end)

test("steps that end at once all run in one update, and count for runs_since", function(world)
  local agent = world:spawn(ai.brain { name = "subject", memory = { n = 0, since = 0 }, run = ai.sequence {
    ai.planner {
      goals = { { name = "count", pre = "n >= 4", run = ai.set("since = runs_since('begin')") } },
      tasks = { { name = "begin", pre = "n == 0", post = "n = 1" }, { name = "tally", pre = "n > 0", post = "n += 1" } },
    },
    ai.wait(),
  } })
  world:tick(0.1)
  expect({ agent.n, agent.since }, { 4, 3 })
end)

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

test("a compound task's when guards its steps", function(world)
  local agent = world:spawn(brain({ quiet = true }, {
    goals = { { name = "rob", methods = { { "sneak" }, { "storm" } } } },
    tasks = { { name = "sneak", when = "quiet", methods = { { "creep" } } }, traced("creep", {}), traced("storm", {}) },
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

test("recursion that never ends gives up", function(world)
  local agent = world:spawn(brain({ n = 0 }, {
    goals = { { name = "climb", methods = { { "up" } } }, task("idle", { weight = 0.1 }) },
    tasks = { { name = "up", methods = { { pre = "n < 0" }, { "step", "up" } } }, task("step", { post = "n += 1" }) },
  }))
  world:tick(0.1)
  expect(world:plan(agent), { "idle" })
  expect_words(world:why(agent, "climb"), "gave up")
end)

test("a cost that comes out negative is a script error, and its task is left out", function(world)
  local agent = world:spawn(brain({ wood = false, price = -1 }, {
    goals = { task("burn", { pre = "wood" }) },
    tasks = { task("buy", { post = "wood = true", cost = "price" }), task("chop", { post = "wood = true" }) },
  }))
  world:tick(0.1)
  expect(world:plan(agent), { "chop", "burn" })
  local errors = world:errors()
  expect(#errors, 1)
  expect_words(errors[1], "`cost` must be at least 0")
end)

test("mistakes are refused when the brain loads", function()
  local memory, goals = { a = false }, { task("goal", { pre = "a" }) }
  local function with(fields) return { goals = goals, tasks = { task("t", fields) } } end
  for _, field in { "pre", "post", "expect", "cost" } do
    refused(`\`{field}\` cannot be a function`, memory, with { [field] = function() return true end })
  end
  refused("at least 0", memory, with { cost = -1 })
  refused("at least 0", memory, with { cost = 0 / 0 })
  refused("random", memory, with { cost = "random(1, 2)" })
  refused("own memory", memory, with { world = { w = 0 }, post = "world.w = 1" })
  refused("own memory", memory, with { data = { d = 0 }, expect = "data.d = 1" })
  refused("at least one method", memory, with { methods = {} })
  refused("are braces missing", memory, with { methods = { "t" } })
  refused("`goal` is a goal", memory, with { methods = { { "goal" } } })
  refused("`t` can never end", memory, with { methods = { { "t" } } })
  refused("no goals", memory, { goals = {} })
  refused("needs a `name`", memory, { goals = goals, tasks = { { post = "a = true" } } })
  refused("`budget`", memory, { goals = goals, budget = 0 })
end)
