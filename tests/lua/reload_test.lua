local support = require("./support")
local busy, say, traced = support.busy, support.say, support.traced

local function brain(fields)
  fields.name = fields.name or "subject"
  return ai.brain(fields)
end

test("memory is kept by key and type, and a meter is clamped to its new range", function(world)
  local agent = world:spawn(brain { memory = { gone = 1, kept = 1, turned = 1, level = 0 } }, { kept = 5, level = 50 })
  local report = world:reload(brain {
    memory = { added = 2, kept = 0, turned = "text", level = ai.meter { min = 0, max = 10 } },
  })
  expect({ agent.added, agent.kept, agent.turned, agent.level }, { 2, 5, "text", 10 })
  expect(report, table.concat({
    "kept 1 of 1 agent in place",
    "  subject: new keys: `added`, `turned`",
    "  subject: dropped keys: `gone`, `turned`",
  }, "\n"))
end)

test("a named behaviour keeps its place when others are put before it", function(world)
  local agent = world:spawn(brain { run = ai.sequence { traced("nap", { run = ai.wait(1) }), say("awake") } })
  world:tick(0.5)
  world:log()
  world:reload(brain { run = ai.sequence { say("new"), traced("nap", { run = ai.wait(9) }), say("awake") } })
  expect(world:active(agent), { "nap" })
  world:tick(0.5, 2)
  expect(world:log(), { "-nap success", "awake", "new", "+nap" })
end)

test("a named behaviour of another kind stays entered and begins its body again", function(world)
  world:spawn(brain { run = ai.sequence(traced("job", { busy("inner") })) })
  world:tick(0.1)
  world:log()
  local report = world:reload(brain { run = ai.selector(traced("job", { busy("inner") })) })
  world:tick(0.1)
  expect(world:log(), { "-inner interrupted", "+inner" })
  expect(report, "kept 0 of 1 agent in place\n  subject: 1 agent restarted from `job`: it is now of another kind")
end)

local function commands(world)
  local all = {}
  for _, command in world:commands() do
    table.insert(all, command.kind .. " " .. command.name)
  end
  return all
end

test("an action keeps its ticket, unless its name or its arguments change", function(world)
  local function acting(name, args)
    return brain { memory = { n = 1 }, run = ai.act(name, args) }
  end
  world:spawn(acting("walk", { pace = 1, n = ai.value("n") }))
  world:tick(0.1)
  world:commands()
  world:reload(acting("walk", { pace = 1, n = ai.value("n + 1") }))
  world:tick(0.1)
  expect(commands(world), {})
  world:reload(acting("walk", { pace = 2, m = ai.value("n") }))
  world:tick(0.1)
  expect(world:commands()[2].args, { pace = 2, m = 1 })
  world:reload(acting("run"))
  world:tick(0.1)
  expect(commands(world), { "cancel walk", "start run" })
end)

test("a state that failed by a script error is entered again, and one that only failed is not", function(world)
  local function machine(step)
    return brain { run = ai.machine { initial = "idle", states = {
      idle = { transitions = { { to = "work" } } },
      work = traced("work", { run = step }),
    } } }
  end
  world:spawn(machine(function() error("typo") end))
  world:tick(0.1, 2)
  expect(#world:errors(), 1)
  world:log()
  world:reload(machine(say("fixed", false)))
  world:tick(0.1)
  expect(world:log(), { "-work failure", "+work", "fixed" })
  world:reload(machine(say("again")))
  world:tick(0.1)
  expect(world:log(), {})
end)

test("a config value from the game survives until the script's default changes", function(world)
  local old = brain { config = { range = 5, speed = 1 } }
  local agent = world:spawn(old)
  world:set_config(old, "range", 8)
  world:set_config(old, "speed", 2)
  world:reload(brain { config = { range = 5, speed = 3 } })
  expect({ agent.config.range, agent.config.speed }, { 8, 3 })
end)

test("shared keys are kept by name and type, and a clash with another brain changes nothing", function(world)
  world:spawn(brain { world = { alarm = false, count = 0, mood = 0 } })
  world:spawn(brain { name = "other", world = { alarm = false } })
  world.memory.count, world.memory.mood = 3, 3
  local hash = world:hash()
  expect(pcall(function() world:reload(brain { world = { alarm = 0 } }) end), false)
  expect(world:hash(), hash)
  world:reload(brain { world = { count = ai.meter { rate = 1 }, mood = "calm" } })
  world:tick(1)
  expect({ world.memory.alarm, world.memory.count, world.memory.mood }, { false, 4, "calm" })
end)

test("an old brain spawns the new code, and namesakes are replaced together", function(world)
  local old = brain { run = say("old") }
  world:spawn(old)
  world:spawn(brain { run = say("twin") })
  local new = brain { run = say("new") }
  world:reload(new)
  world:spawn(old)
  world:tick(0.1)
  expect({ world:log(), world:count(new) }, { { "new", "new", "new" }, 3 })
end)

test("a cooldown and a claim outlive a reload, and a claim that is gone is let go", function(world)
  local function user(claim)
    return brain { memory = { bed = ai.agent }, run = ai.selector {
      { name = "yawn", cooldown = 10, run = say("yawn") },
      { name = "sleep", claim = claim, run = ai.wait() },
    } }
  end
  local bed, claiming = world:spawn(brain { name = "bed" }), user("bed")
  world:spawn(claiming, { bed = bed })
  world:tick(0.1, 2)
  local rival = world:spawn(
    brain { name = "rival", memory = { bed = ai.agent }, run = { name = "sleep", claim = "bed", run = ai.wait() } },
    { bed = bed }
  )
  world:reload(user("bed"))
  world:tick(0.1)
  expect({ world:active(rival), world:log() }, { {}, { "yawn" } })
  world:reload(user(nil))
  world:tick(0.1)
  expect(world:active(rival), { "sleep" })
end)

test("become keeps what both brains have, and exits the rest by the old code", function(world)
  local moth = brain { name = "moth", memory = { age = 0, wings = 2 }, run = busy("live", {}) }
  local pupa = brain { name = "pupa", memory = { age = 0 }, run = busy("rest", {
    on = { hatch = function(self) self:become(moth) end },
  }) }
  local agent, other = world:spawn(pupa, { age = 3 }), world:spawn(pupa, { age = 1 })
  world:tick(0.1)
  world:send(agent, "hatch")
  world:tick(0.1)
  world:log()
  local save = world:save()
  for _ = 1, 2 do
    world:tick(0.1)
    expect(world:log(), { "-rest interrupted", "+live" })
    expect({ agent.age, agent.wings, other.age, world:count(moth) }, { 3, 2, 1, 1 })
    world:load(save)
  end
end)

test("a save from before a reload runs the new code, and no callback", function(world)
  world:spawn(brain { run = ai.sequence { busy("old"), say("never") } })
  world:tick(0.1)
  local save = world:save()
  world:reload(brain { run = ai.sequence { busy("new") } })
  world:log()
  world:load(save)
  expect(world:log(), {})
  world:tick(0.1)
  expect(world:log(), { "+new" })
end)

test("with rollback the saved ticket is open again and the game is told nothing", function(world)
  support.spawn(world, {}, ai.sequence { ai.act("one"), ai.act("two") })
  world:tick(0.1)
  local ticket = world:commands()[1].ticket
  local save, hash = world:save(), world:hash()
  world:finish(ticket, true)
  world:tick(0.1)
  world:load(save, { rollback = true })
  expect({ commands(world), world:hash(), world:finish(ticket, true) }, { {}, hash, true })
end)

test("a reload keeps after, history and the previous state when states are added", function(world)
  local function brain(extra)
    return ai.brain { name = "subject", run = ai.machine {
      initial = "idle",
      any = { { to = "hurt", on = "hit" } },
      states = {
        aaa = extra,
        idle = { transitions = { { to = "work", after = 1 } } },
        work = {},
        hurt = { transitions = { { to = ai.PREVIOUS, after = 3 } } },
      },
    } }
  end
  local agent = world:spawn(brain())
  world:tick(1, 2)
  world:send(agent, "hit")
  world:tick(1, 2)
  world:reload(brain({}))
  world:tick(1)
  expect(world:active(agent), { "hurt" })
  world:tick(1)
  expect(world:active(agent), { "work" })
end)
