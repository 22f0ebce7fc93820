-- A behaviour that begins with a move or a seek interrupts nothing while that has nowhere to go.
local space = require("./space")
local at, bed, map, open = space.at, space.bed, space.map, space.open

local function work()
  return {
    name = "work",
    on_exit = function(self, reason) self.interrupted += if reason == "interrupted" then 1 else 0 end,
    run = ai.wait(),
  }
end

local function rest(leaf, fields)
  fields = fields or {}
  fields.name, fields.start, fields.run = "rest", "tired", ai.sequence { leaf, ai.wait(2), ai.set("tired = false") }
  return fields
end

local function worker(run)
  local memory = { tired = false, interrupted = 0, bed = ai.agent, goal = at(4, 0), friend = ai.agent, done = false }
  return ai.brain { name = "worker", body = { speed = 10 }, memory = memory, run = run }
end

local function tire(world, ...)
  world:tick(0.1, 3)
  for _, agent in { ... } do agent.tired = true end
end

local function expect_why(world, agent, text)
  local why = world:why(agent, "rest")
  expect(if why:find(text, 1, true) then text else why, text)
end

local function seek()
  return ai.seek { tags = "bed", as = "bed" }
end

local choosers = {
  { "a selector", function(leaf) return ai.selector { rest(leaf), work() } end },
  { "layers", function(leaf) return ai.layers { rest(leaf), work() } end },
  { "urgent layers", function(leaf) return ai.layers { rest(leaf, { urgency = 9 }), { urgency = 1, run = work() } } end },
  { "a utility", function(leaf) return ai.utility { rest(leaf, { weight = 9 }), work() } end },
  { "an action list", function(leaf) return ai.actions { rest(leaf), work() } end },
  { "a planner", function(leaf) return ai.planner { backoff = 0.01, goals = { rest(leaf, { weight = 9 }), work() } } end },
}
for _, chooser in choosers do
  local name, make = chooser[1], chooser[2]
  test(`in {name}, a seek takes over only once there is something to find`, function(world)
    map(world, "...#.")
    world:spawn(bed, { position = at(4, 0) })
    local agent = world:spawn(worker(make(seek())))
    tire(world, agent)
    world:tick(0.1, 300)
    expect({ world:active(agent), agent.interrupted }, { { "work" }, 0 })
    local near = world:spawn(bed, { position = at(2, 0) })
    world:tick(0.1, 4)
    expect({ agent.bed, agent.interrupted }, { near, 1 })
  end)

  test(`in {name}, a move takes over only once there is a way`, function(world)
    map(world, "...#.")
    local agent = world:spawn(worker(make(ai.move_to("goal"))))
    tire(world, agent)
    world:tick(0.1, 300)
    expect({ world:active(agent), agent.interrupted }, { { "work" }, 0 })
    world:set_wall(at(3, 0), false)
    world:tick(0.1, 10)
    expect({ agent.position, agent.interrupted }, { at(4, 0), 1 })
  end)
end

local ends = {
  { "its key is written", "goal", function(agent) agent.goal = at(2, 0) end },
  { "its expression changes", "goal * 1", function(agent) agent.goal = at(2, 0) end },
  { "the agent is put on the other side", "goal", function(agent) agent.position = at(4, 0) end },
  { "its target comes over", "friend", function(agent) agent.friend.position = at(2, 0) end },
  { "a position that it reads comes over", "friend.position", function(agent) agent.friend.position = at(2, 0) end },
}
for _, case in ends do
  test(`a move that has no way takes over when {case[1]}, also after a load`, function(world)
    map(world, "...#.")
    local brain = worker(ai.selector { rest(ai.move_to(case[2])), work() })
    local agent = world:spawn(brain, { friend = world:spawn(bed, { position = at(4, 0) }) })
    tire(world, agent)
    world:tick(0.1, 20)
    local save = world:save()
    for _ = 1, 2 do
      expect_why(world, agent, "`move_to` has no way there")
      world:tick(0.1, 3)
      case[3](agent)
      world:tick(0.1)
      expect({ world:active(agent), agent.interrupted }, { { "rest" }, 1 })
      world:load(save)
    end
  end)
end

test("a move without a target waits for one, and one to a wall needs only to come near", function(world)
  map(world, "...#.")
  local agent = world:spawn(worker(ai.selector { rest(ai.move_to("friend", { within = 1 })), work() }))
  tire(world, agent)
  world:tick(0.1, 20)
  expect_why(world, agent, "has no place to go")
  agent.friend = world:spawn(bed, { position = at(3, 0) })
  world:tick(0.1)
  expect({ world:active(agent), agent.interrupted }, { { "rest" }, 1 })
end)

test("a move whose place a function may yet write takes over regardless", function(world)
  map(world, "...#.")
  local choose = { on_enter = function(self) self.goal = at(2, 0) end }
  local agent = world:spawn(worker(ai.selector { rest(ai.move_to("goal"), choose), work() }))
  tire(world, agent)
  world:tick(0.1, 5)
  expect(agent.position, at(2, 0))
end)

for _, has_grid in { true, false } do
  test(`two beds interrupt two workers at a time, {if has_grid then "on" else "without"} a grid`, function(world)
    if has_grid then open(world, 5, 5) end
    world:spawn(bed)
    world:spawn(bed)
    local lie = ai.parallel { need = "first", seek(), ai.wait(0.5) }
    local brain = worker(ai.selector { rest(lie, { claim = "bed" }), work() })
    for _ = 1, 10 do world:spawn(brain) end
    local all = world:agents(brain)
    tire(world, unpack(all))
    world:tick(0.1, 10)
    expect_why(world, all[10], "`seek` has nothing to find that is free")
    world:tick(0.1, 150)
    for _, agent in all do expect({ agent.tired, agent.interrupted }, { false, 1 }) end
  end)
end

test("those who no longer want a bed do not keep it from one who does", function(world)
  open(world, 5, 5)
  local brain = worker(ai.selector { rest(seek(), { claim = "bed" }), work() })
  for _ = 1, 100 do world:spawn(brain) end
  local all = world:agents(brain)
  tire(world, unpack(all))
  world:tick(0.1, 3)
  for index = 1, 99 do all[index].tired = false end
  local only = world:spawn(bed)
  world:tick(0.1, 8)
  expect(world:claimant(only), all[100])
end)

test("what an agent holds itself is free for its seek", function(world)
  open(world, 5, 5)
  local own = world:spawn(bed, { position = at(1, 0) })
  local agent = world:spawn(worker({ claim = "friend", run = ai.selector { rest(seek()), work() } }), { friend = own })
  tire(world, agent)
  world:tick(0.1, 2)
  expect(agent.bed, own)
end)

test("a job of 20 seconds is finished every 20 seconds while there is no seat", function(world)
  open(world, 9, 9)
  local agent = world:spawn(ai.brain { name = "clerk", body = {}, memory = { seat = ai.agent, jobs = 0 }, run = ai.selector {
    { start = true, claim = "seat", run = ai.seek { tags = "seat", as = "seat" } },
    ai.sequence { ai.wait(20), ai.set("jobs += 1") },
  } })
  world:tick(0.1, 1050)
  expect(agent.jobs, 5)
end)
