-- `held_for`, `running`, `restart_on`, and what trees remember between their entries.
local support = require("./support")
local busy, once, raises, say, spawn = support.busy, support.once, support.raises, support.say, support.spawn

test("held_for counts without a break, also before its reader runs and over a save", function(world)
  local agent = spawn(world, { seen = true }, once(ai.sequence {
    ai.wait(2), ai.wait_until("held_for(not seen) >= 3"), say("lost"),
  }))
  for _, seen in { false, false, true, false, false, false } do
    agent.seen = seen
    world:tick(1)
    world:load(world:save())
  end
  expect(world:log(), {})
  expect(world:why(agent, "subject"):find("held_for(not seen) = 2", 1, true) ~= nil, true)
  world:tick(1)
  expect(world:log(), { "lost" })
end)

test("held_for notices the agent's own write in the tick that makes it", function(world)
  spawn(world, { on = false }, once(ai.sequence { ai.set("on = true"), ai.wait_until("held_for(on) >= 1"), say("now") }))
  world:tick(1, 2)
  expect(world:log(), { "now" })
end)

test("running follows a behaviour in and out, and is right after a reload", function(world)
  local function brain(watcher)
    local both = ai.parallel { { name = "nap", run = ai.wait(3) }, { name = "watch", run = watcher } }
    return ai.brain { name = "subject", run = once(both) }
  end
  world:spawn(brain(ai.wait()))
  world:tick(1)
  world:reload(brain(ai.sequence {
    ai.wait_until('running("nap")'), say("asleep"), ai.wait_until('not running("nap")'), say("awake"),
  }))
  world:tick(1)
  expect(world:log(), { "asleep" })
  world:tick(1, 2)
  expect(world:log(), { "awake" })
  raises("unknown behaviour `npa`", brain, ai.check('running("npa")'))
end)

for kind, values in {
  number = { 1, 2 },
  ["number that is NaN"] = { 1, 0 / 0 },
  string = { "a", "b" },
  vector = { vector.zero, vector.one },
  table = { { 1 }, { 2 } },
} do
  test(`restart_on enters anew once when a {kind} changes, whatever its cooldown`, function(world)
    local agent = spawn(world, { goal = values[1] }, ai.layers { busy("go", { restart_on = "goal", cooldown = 9 }) })
    world:tick(1, 2)
    agent.goal = values[2]
    world:tick(1, 3)
    expect(world:log(), { "+go", "-go interrupted", "+go" })
  end)
end

test("restart_on notices that an agent is gone, and restarts a state's timers", function(world)
  local other = world:spawn(ai.brain { name = "other" })
  local agent = spawn(world, { foe = ai.agent }, ai.machine { initial = "hunt", states = {
    hunt = busy("hunt", { restart_on = "foe", transitions = { { to = "rest", after = 3 } } }),
    rest = {},
  } })
  agent.foe = other
  world:tick(1, 2)
  world:remove(other)
  world:tick(1, 3)
  expect({ world:log(), world:active(agent) }, { { "+hunt", "-hunt interrupted", "+hunt" }, { "hunt" } })
  raises("must name a key", spawn, world, { n = 0 }, { restart_on = "n + 1" })
end)

test("wait_for succeeds on its message alone", function(world)
  local agent = spawn(world, {}, once(ai.sequence { ai.wait_for("go"), say("gone") }))
  world:send(agent, "stay")
  world:tick(1, 2)
  expect(world:log(), {})
  world:send(agent, "go")
  world:tick(1)
  expect(world:log(), { "gone" })
end)

test("a sequence with history resumes at the child that was interrupted, but not after its end", function(world)
  local agent = spawn(world, { alarm = false }, ai.layers {
    { when = "alarm" },
    ai.sequence { history = true, say("first"), ai.sequence { say("second"), ai.wait(2) } },
  })
  for _, alarm in { false, true, false } do
    agent.alarm = alarm
    world:tick(1)
  end
  expect(world:log(), { "first", "second", "second" })
  world:tick(1, 2)
  expect(world:log(), { "first", "second" })
end)

test("a parallel with a number ends as soon as its outcome is known", function(world)
  local function outcome(second, third)
    local parallel = ai.parallel { need = 2, ai.wait(1), second, third }
    spawn(world, {}, once(ai.selector { ai.sequence { parallel, say("won") }, say("lost") }))
    world:tick(1, 3)
    return world:log()
  end
  expect(outcome(ai.wait(2), ai.wait()), { "won" })
  expect(outcome(ai.check(false), ai.wait(2)), { "won" })
  expect(outcome(ai.check(false), ai.check(false)), { "lost" })
  expect(outcome(ai.check(false), ai.wait()), {})
  raises("from 1 to 1", spawn, world, {}, ai.parallel { need = 2, ai.wait() })
end)

test("a list for recover escalates, stays at its last, and begins anew with each entry", function(world)
  spawn(world, {}, ai.retry { attempts = 4, recover = { say("wait"), say("shove") }, ai.check(false) })
  world:tick(1, 5)
  expect(world:log(), { "wait", "shove", "shove", "wait" })
end)
