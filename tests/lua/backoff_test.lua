local support = require("./support")
local busy, say, spawn = support.busy, support.say, support.spawn

test("backoff doubles up to sixteen times", function(world)
  spawn(world, {}, ai.layers { say("try", false), busy("idle") })
  local tries = {}
  for tick = 1, 64 do
    world:tick(1)
    if table.find(world:log(), "try") then table.insert(tries, tick) end
  end
  expect(tries, { 1, 2, 4, 8, 16, 32, 48, 64 })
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

test("a branch that failed does not keep interrupting its fallback", function(world)
  local agent = spawn(world, { enemy = true }, ai.selector { { when = "enemy", run = say("try", false) }, busy("patrol") })
  world:tick(0.1, 5)
  expect(world:log(), { "try", "+patrol" })
  agent.enemy = false
  world:tick(0.1)
  agent.enemy = true
  world:tick(0.1)
  expect(world:log(), { "-patrol interrupted", "try", "+patrol" })
end)

local function obey(wrap)
  return { name = "obey", when = "order > 0", run = ai.sequence { ai.set("doing = order"), wrap { when = "order == doing", run = ai.wait() } } }
end

local wrappers = {
  function(node) return node end,
  function(node) return ai.parallel { node, ai.wait() } end,
  function(node) return ai.loop { ai.random { node } } end,
  function(node) return ai.selector { node, ai.check(false) } end,
  function(node) return ai.utility { node } end,
  function(node) return ai.planner { goals = { { name = "go", when = node.when, run = node.run } } } end,
  function(node)
    return ai.machine { initial = "go", states = {
      go = { run = node, transitions = { { to = "lost", result = "failure" } } },
      lost = { final = "failure" },
    } }
  end,
}

test("a when that lapses causes no backoff, however deep it is", function(world)
  for _, chooser in { ai.selector, ai.layers, ai.utility, ai.actions } do
    for index, wrap in wrappers do
      local first = obey(wrap)
      first.weight = if chooser == ai.utility then 2 else nil
      local agent = spawn(world, { order = 1, doing = 0 }, chooser { first, ai.wait() })
      for order = 2, 5 do
        world:tick(0.1)
        agent.order = order
        world:tick(0.1, 2)
        expect({ index, agent.doing }, { index, order })
      end
      world:remove(agent)
    end
  end
end)

test("a gate that is closed half-way through a child does cause backoff", function(world)
  spawn(world, {}, ai.layers { ai.sequence { say("try"), { when = false } }, ai.wait() })
  world:tick(0.1, 5)
  expect(world:log(), { "try" })
end)

test("a child's backoff stands in for its chooser's", function(world)
  for _, chooser in { ai.selector, ai.layers, ai.utility, ai.actions } do
    local failing = { when = true, backoff = 3, weight = if chooser == ai.utility then 2 else nil, run = say("try", false) }
    local agent = spawn(world, {}, chooser { backoff = 100, failing, ai.wait() })
    world:tick(1, 9)
    expect(world:log(), { "try", "try" })
    world:remove(agent)
  end
  spawn(world, {}, ai.planner { backoff = 100, goals = { { name = "go", backoff = 3, run = say("try", false) } } })
  world:tick(1, 9)
  expect(world:log(), { "try", "try" })
end)

test("a chooser's backoff is for its children, and nothing else takes one", function(world)
  spawn(world, {}, ai.layers { ai.selector { backoff = 100, say("try", false) }, ai.wait() })
  world:tick(1, 2)
  expect(world:log(), { "try", "try" })
  support.raises("or on a child of one", spawn, world, {}, ai.sequence { { backoff = 1 } })
end)
