local support = require("./support")
local space = require("./space")
local busy, traced = support.busy, support.traced
local at, bed, corridor, open, plain_walker = space.at, space.bed, space.corridor, space.open, space.plain_walker
local walker = space.walker

local holder = ai.brain {
  name = "holder",
  memory = { target = ai.agent, wanted = true, outcome = "" },
  run = ai.layers {
    {
      name = "hold",
      claim = "target",
      when = "wanted",
      timeout = 10,
      on_update = function(self)
        assert(self.outcome ~= "error")
        return if self.outcome == "" then nil else self.outcome == "success"
      end,
    },
  },
}

test("a claim closes the gate for others, and is released on every kind of exit", function(world)
  local endings = {
    function(agent) agent.outcome = "success" end,
    function(agent) agent.outcome = "failure" end,
    function(agent) agent.outcome = "error" end,
    function(agent) agent.wanted = false end,
    function() world:tick(9.85) end,
    function(agent) world:remove(agent) end,
  }
  for _, finish in endings do
    local prize = world:spawn(bed)
    local first, second = world:spawn(holder, { target = prize }), world:spawn(holder, { target = prize })
    world:tick(0.1, 2)
    expect({ world:claimant(prize), world:active(second) }, { first, {} })
    finish(first)
    world:tick(0.1, 2)
    expect(world:claimant(prize), second)
    world:remove(second)
    world:tick(0.1)
  end
  expect(#world:errors(), 1)
end)

local seeker = walker(ai.seek { tags = { "food", "bed" }, as = "target" })

test("a seek passes over what another holds, and turns to it when it is released", function(world)
  open(world, 9, 1)
  local near, far = world:spawn(bed, { position = at(3, 0) }), world:spawn(bed, { position = at(8, 0) })
  local rival, agent = world:spawn(holder, { target = near }), world:spawn(seeker)
  for _, wanted in { true, false, true } do
    rival.wanted = wanted
    world:tick(0.1)
    expect(agent.target, if wanted then far else near)
  end
end)

test("a claim around a seek gives each seeker its own thing", function(world)
  open(world, 30, 30, 8)
  local sleeper = ai.brain {
    name = "sleeper",
    body = { speed = 5 },
    memory = { bed = ai.agent, tired = true },
    run = { when = "tired", claim = "bed", run = ai.sequence { ai.seek { tags = "bed", as = "bed" }, ai.wait() } },
  }
  for index = 1, 40 do
    world:spawn(bed, { position = at(index % 8 * 4, index // 8 * 5) })
    world:spawn(sleeper)
  end
  world:tick(0.5, 30)
  local sleepers = world:agents(sleeper)
  for _, one in sleepers do
    expect({ world:claimant(one.bed), one.position }, { one, one.bed.position })
  end
  local late = world:spawn(sleeper)
  world:tick(0.5, 3)
  expect(late.bed, nil)
  local freed = sleepers[1].bed
  sleepers[1].tired = false
  world:tick(0.5, 2)
  expect({ late.bed, world:claimant(freed) }, { freed, late })
  -- Its key still names the bed that another now holds, which must not keep it from looking for a new one.
  sleepers[1].tired = true
  local added = world:spawn(bed, { position = at(29, 29) })
  world:tick(0.5)
  expect(sleepers[1].bed, added)
end)

test("a seek that fails lets go of what it chose, though the claim around it runs on", function(world)
  open(world, 9, 1)
  local far = world:spawn(bed, { position = at(8, 0) })
  local agent = world:spawn(walker { claim = "target", run = ai.retry { node = ai.seek { tags = "bed", as = "target" } } })
  world:tick(0.5)
  expect(world:claimant(far), agent)
  world:set_wall(at(5, 0))
  world:tick(0.5, 5)
  expect(world:claimant(far), nil)
end)

test("a claim follows what the game writes to its key", function(world)
  local first, second = world:spawn(bed), world:spawn(bed)
  local agent = world:spawn(plain_walker(ai.layers { busy("flee", { when = "alarm" }), busy("hold", { claim = "target" }) }), { target = first })
  world:tick(1)
  agent.target = second
  expect({ world:claimant(first) == nil, world:claimant(second) }, { true, agent })
  agent.alarm = true
  world:tick(1)
  expect(world:claimant(second), nil)
end)

test("nested claims on one thing hold it until the outer one exits", function(world)
  local thing = world:spawn(bed)
  local agent = world:spawn(plain_walker { claim = "target", run = ai.sequence { traced("inner", { claim = "target" }), ai.wait() } }, { target = thing })
  world:tick(1, 2)
  expect({ world:log(), world:claimant(thing) }, { { "+inner", "-inner success" }, agent })
end)

test("a claim is let go when on_enter fails by an error", function(world)
  local thing = world:spawn(bed)
  world:spawn(plain_walker(ai.selector { { claim = "target", on_enter = function() error("boom") end }, ai.wait() }), { target = thing })
  world:tick(1)
  expect({ #world:errors(), world:claimant(thing) == nil }, { 1, true })
end)

local function sleep()
  return { name = "sleep", claim = "target", run = ai.sequence { ai.seek { tags = "bed", as = "target" }, ai.wait() } }
end

test("a seek's walk and claim go on through a load and a reload, and end with become", function(world)
  corridor(world)
  local thing = world:spawn(bed, { position = at(8, 0) })
  local ghost = ai.brain { name = "ghost", body = {} }
  local on = { die = function(self) self:become(ghost) end }
  local agent = world:spawn(plain_walker(sleep(), on))
  world:tick(0.5, 3)
  world:load(world:save())
  world:reload(plain_walker(sleep(), on))
  world:tick(0.5, 2)
  expect({ agent.position, world:claimant(thing) }, { at(2.5, 0), agent })
  world:send(agent, "die")
  world:tick(0.5, 4)
  expect({ agent.position, world:claimant(thing) == nil }, { at(3, 0), true })
end)

local thing = ai.brain { name = "thing", memory = { worth = 0.5 }, body = { tags = "thing" } }

local function picker(fields)
  fields.each, fields.as = "list", "target"
  fields.considerations = { { input = "target.worth" } }
  fields.run = ai.wait()
  fields.on_enter = function(self) self:log(`+{self.target.worth}`) end
  fields.on_exit = function(self) self:log(`-{self.target and self.target.worth}`) end
  return ai.brain { name = "picker", memory = { list = {}, target = ai.agent }, run = ai.utility { fields } }
end

test("a claim and each share the targets out among agents", function(world)
  local list = { world:spawn(thing), world:spawn(thing, { worth = 0.25 }) }
  local brain = picker { claim = "target" }
  for _ = 1, 3 do
    world:spawn(brain, { list = list })
  end
  world:tick(1, 3)
  expect(world:log(), { "+0.5", "+0.25" })
end)

local function first_thing(self)
  self.job = self:nearest(9, "thing")
end

local function worker(claimed)
  claimed.name, claimed.claim = "work", "job"
  return ai.brain { name = "worker", body = {}, memory = { job = ai.agent }, run = ai.layers { backoff = 0, claimed } }
end

test("a claim holds what its behaviour writes, and a rival that writes the same fails there and then", function(world)
  local work = ai.sequence { support.say("working"), ai.wait() }
  local writers = {
    { run = ai.sequence { first_thing, work } },
    { on_enter = first_thing, run = work },
    { on_update = first_thing, run = work },
    { run = { on_enter = first_thing, run = work } },
  }
  for _, claimed in writers do
    local job, brain = world:spawn(thing), worker(claimed)
    local first, second = world:spawn(brain), world:spawn(brain)
    world:tick(0.1, 3)
    expect({ world:claimant(job), second.job == nil, world:log() }, { first, true, { "working" } })
    expect(world:why(second, "work"):find("another holds", 1, true) ~= nil, true)
    world:remove(first)
    world:tick(0.1)
    expect({ world:claimant(job), world:log() }, { second, { "working" } })
    world:remove(second)
    world:remove(job)
    world:tick(0.1)
  end
end)

test("the game's write of an agent that another holds fails the behaviour", function(world)
  local jobs, brain = { world:spawn(thing), world:spawn(thing) }, worker(busy("work"))
  local first, second = world:spawn(brain, { job = jobs[1] }), world:spawn(brain, { job = jobs[2] })
  world:tick(0.1)
  second.job = jobs[1]
  world:load(world:save())
  world:tick(0.1, 3)
  expect(world:log(), { "+work", "+work", "-work failure" })
  expect({ world:claimant(jobs[1]), world:claimant(jobs[2]) == nil }, { first, true })
end)

test("a claim follows what a sense writes", function(world)
  local seen = world:spawn(thing, { position = at(1, 0) })
  local agent = world:spawn(ai.brain {
    name = "watcher",
    memory = { job = ai.agent },
    body = { sight = { tags = "thing", range = 5, as = "job" } },
    run = { claim = "job", run = ai.wait() },
  })
  world:tick(0.1, 10)
  expect(world:claimant(seen), agent)
end)

test("when the held agent is removed its holder is interrupted, and nobody starts until given another", function(world)
  local job, brain = world:spawn(thing), worker(busy("work"))
  local workers = {}
  for index = 1, 3 do
    workers[index] = world:spawn(brain, { job = job })
  end
  world:tick(0.1)
  world:remove(job)
  world:tick(0.1)
  world:load(world:save())
  world:tick(0.1, 3)
  expect(world:log(), { "+work", "-work interrupted" })
  expect(world:why(workers[2], "work"):find("its `job` was removed", 1, true) ~= nil, true)
  workers[2].job = world:spawn(thing)
  world:tick(0.1)
  expect({ world:log(), world:claimant(workers[2].job) }, { { "+work" }, workers[2] })
end)

test("a behaviour that chooses its own agent chooses again when that is removed", function(world)
  local job = world:spawn(thing)
  local agent = world:spawn(worker { run = ai.sequence { first_thing, busy("toil") } })
  world:tick(0.1)
  local next_job = world:spawn(thing, { position = at(1, 0) })
  world:remove(job)
  world:tick(0.1, 2)
  expect({ world:log(), world:claimant(next_job) }, { { "+toil", "-toil interrupted", "+toil" }, agent })
end)

test("a seek goes on to another thing when its own is removed, but what follows it is interrupted", function(world)
  corridor(world)
  local near, far = world:spawn(bed, { position = at(2, 0) }), world:spawn(bed, { position = at(3, 0) })
  local agent = world:spawn(plain_walker(traced("sleep", sleep())))
  world:tick(0.5)
  world:remove(near)
  world:tick(0.5, 10)
  expect({ world:log(), world:claimant(far) }, { { "+sleep" }, agent })
  world:remove(far)
  world:tick(0.5)
  expect(world:log()[1], "-sleep interrupted")
end)

test("a state fails when another holds what it would claim", function(world)
  local brain = ai.brain { name = "worker", memory = { job = ai.agent }, run = ai.machine { initial = "work", states = {
    work = { claim = "job", run = ai.wait(), transitions = { { to = "idle", result = "failure" } } },
    idle = {},
  } } }
  local job = world:spawn(thing)
  local first, second = world:spawn(brain, { job = job }), world:spawn(brain, { job = job })
  world:tick(0.1, 2)
  expect({ world:active(first), world:active(second) }, { { "work" }, { "idle" } })
  world:remove(job)
  world:tick(0.1, 2)
  expect(world:active(first), { "idle" })
end)

test("agents that keep coming back to one thing take turns", function(world)
  local job, brain = world:spawn(thing), worker { on_enter = function(self) self:log(tostring(self)) end, run = ai.wait(1) }
  local first, second = world:spawn(brain, { job = job }), world:spawn(brain, { job = job })
  world:tick(0.5, 6)
  expect(world:log(), { tostring(first), tostring(second), tostring(first) })
end)
