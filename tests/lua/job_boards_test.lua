local support = require("./support")

local V = vector.create
local job = ai.brain { name = "job", body = { tags = "job" }, memory = { urgency = 0 } }

local function worker(each)
  return ai.brain { name = "worker", body = {}, world = { jobs = {} }, memory = { job = ai.agent, boss = ai.agent }, run = ai.selector {
    ai.utility { { name = "work", each = each, as = "job", claim = "job", run = ai.wait(),
      considerations = { { input = "job.urgency", range = { 0, 10 } } } } },
  } }
end

local function jobs(world, ...)
  local list = {}
  for at, urgency in { ... } do list[at] = world:spawn(job, { urgency = urgency, position = V(at, 0) }) end
  return list
end

test("a sleeping worker notices a new job, a change in one, and one that is let go", function(world)
  local brain = worker("world.jobs")
  local a, b, list = world:spawn(brain), world:spawn(brain), jobs(world, 1, 5, 2, 9)
  world.memory.jobs = { list[1], list[2], list[3] }
  world:tick(0.1, 9)
  expect({ a.job, b.job }, { list[2], list[3] })
  list[1].urgency = 4
  world:tick(0.1, 9)
  expect(b.job, list[1])
  table.insert(world.memory.jobs, list[4])
  world:tick(0.1, 9)
  expect({ a.job, b.job }, { list[4], list[2] })
end)

test("the list may be another agent's", function(world)
  local list = jobs(world, 3, 7)
  local boss = world:spawn(ai.brain { name = "boss", memory = { todo = {} } }, { todo = { list[1] } })
  local agent = world:spawn(worker("boss.todo"), { boss = boss })
  world:tick(0.1, 9)
  expect(agent.job, list[1])
  table.insert(boss.todo, list[2])
  world:tick(0.1)
  expect(agent.job, list[2])
end)

test("or the bodies within a radius", function(world)
  local list, agent = jobs(world, 1, 2, 9), world:spawn(worker { tags = "job", radius = 2.5 })
  world:tick(0.1, 9)
  expect(agent.job, list[2])
  list[3].position = V(0, 1)
  world:tick(0.1)
  expect(agent.job, list[3])
  world:remove(list[3])
  world:tick(0.1, 2)
  expect(agent.job, list[2])
end)

test("a job that is no agent is an error, and holds up no other", function(world)
  local job = world:spawn(ai.brain { name = "job" })
  local agent = world:spawn(ai.brain { name = "hand", memory = { jobs = {}, job = ai.agent },
    run = ai.utility { { name = "work", each = "jobs", as = "job", run = ai.wait() } } }, { jobs = { { urgency = 1 }, job } })
  world:tick(0.1)
  expect({ world:errors()[1]:find("entry 1 of `each` is a table, not an agent", 1, true) ~= nil, agent.job }, { true, job })
end)

test("a shared list that is named without `world` is pointed out", function()
  support.raises("did you mean `world.jobs`?", ai.brain, { name = "hand", world = { jobs = {} }, memory = { job = ai.agent },
    run = ai.utility { { name = "work", each = "jobs", as = "job", run = ai.wait() } } })
end)
