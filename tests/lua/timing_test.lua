local support = require("./support")
local busy, once, say, spawn, traced = support.busy, support.once, support.say, support.spawn, support.traced

test("time_since counts from the last exit", function(world)
  spawn(world, {}, ai.selector { { name = "wave", start = "time_since('wave') >= 1", run = say("wave") }, ai.wait() })
  world:tick(0.25, 9)
  expect(world:log(), { "wave", "wave", "wave" })
end)

test("a brain with every is updated that often, evenly, with the time since", function(world)
  local brain = ai.brain { name = "slow", every = 1, memory = { total = 0 }, on_update = function(self, dt)
    self.total += dt
    self:log("update")
  end }
  local agents = {}
  for i = 1, 100 do agents[i] = world:spawn(brain) end
  world:tick(0.1)
  expect(#world:log(), 100)
  for _ = 1, 20 do
    world:tick(0.1)
    expect(math.abs(#world:log() - 10) <= 2, true)
  end
  for _, agent in agents do expect(agent.total > 1.15 and agent.total < 2.15, true) end
end)

test("a wait of nil seconds lasts for ever", function(world)
  local function pause(seconds) return ai.wait(seconds) end
  spawn(world, {}, ai.sequence { pause(), say("never") })
  world:tick(100, 3)
  expect(world:log(), {})
end)

test("a timeout counts from the entry, across the repeats of a body", function(world)
  spawn(world, {}, once(traced("try", { done = false, timeout = 2, run = say("pass") })))
  world:tick(1, 5)
  expect(world:log(), { "+try", "pass", "pass", "-try interrupted" })
end)

test("a timeout ends a committed behaviour, and so does a when above it", function(world)
  local agent = spawn(world, { ok = true }, once(ai.selector {
    busy("first", { commit = true, timeout = 1 }),
    { when = "ok", run = busy("second", { commit = true }) },
  }))
  world:tick(1, 2)
  agent.ok = false
  world:tick(1)
  expect(world:log(), { "+first", "-first interrupted", "+second", "-second interrupted" })
end)

test("a cooldown follows an interruption, and belongs to one use", function(world)
  local shared = busy("shared", { cooldown = 10, timeout = 1 })
  spawn(world, {}, ai.selector { { name = "a", run = shared }, { name = "b", run = shared }, busy("rest") })
  world:tick(1, 10)
  expect(world:log(), { "+shared", "-shared interrupted", "+shared", "-shared interrupted", "+rest" })
  world:tick(1, 2)
  expect(world:log(), { "-rest interrupted", "+shared" })
end)

test("timeouts and cooldowns run on the world's clock", function(world)
  spawn(world, {}, ai.selector { busy("dash", { timeout = 0.5, cooldown = 1 }), busy("walk") })
  world:tick(0.25, 3)
  expect(world:log(), { "+dash", "-dash interrupted", "+walk" })
  world:tick(0.25, 3)
  expect(world:log(), {})
  world:tick(0.25)
  expect(world:log(), { "-walk interrupted", "+dash" })
end)
