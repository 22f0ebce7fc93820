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
