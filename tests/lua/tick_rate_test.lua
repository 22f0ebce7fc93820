-- What an agent does by the clock does not depend on how the time is cut into ticks.

local support = require("./support")
local dice, say, spawn = support.dice, support.say, support.spawn

local shot = ai.set("shots += 1")
local fire = ai.sequence { shot, ai.wait(0.13) }

local function states(initial, all)
  return ai.machine { initial = initial, states = all }
end

-- Each fires every 0.13 s.
local guns = {
  { "a loop", ai.loop { fire } },
  { "a loop that waits first", ai.loop { ai.sequence { ai.wait(0.13), shot } } },
  { "a loop of short waits", ai.loop { ai.sequence { ai.wait(0.03), shot, ai.wait(0.04), ai.wait(0.06) } } },
  { "a loop with a function", ai.loop { ai.sequence { function(self) self.shots += 1 end, ai.wait(0.13) } } },
  { "a brain that begins again", fire },
  { "a body that is not done", { done = "shots < 0", run = fire } },
  { "a retry", ai.retry { ai.invert(shot), recover = ai.wait(0.13) } },
  { "a timeout", ai.retry { ai.sequence { timeout = 0.13, shot, ai.wait() } } },
  { "a layer", ai.layers { fire } },
  { "an item", ai.actions { fire } },
  { "an option", ai.utility { fire } },
  { "a goal", ai.planner { goals = { { name = "fire", run = fire } } } },
  { "a cooldown in layers", ai.layers { { cooldown = 0.13, run = shot }, ai.wait() } },
  { "a cooldown in a selector", ai.selector { { run = { cooldown = 0.13, run = shot } }, ai.wait() } },
  { "a cooldown alone", { cooldown = 0.13, run = shot } },
  { "a cooldown after a wait", { cooldown = 0.05, run = ai.sequence { shot, ai.wait(0.08) } } },
  { "a state that enters itself", states("fire", { fire = { run = shot, transitions = { { to = "fire", after = 0.13 } } } }) },
  { "a state's result", states("fire", { fire = { run = fire, transitions = { { to = "fire", result = "success" } } } }) },
  { "two states", states("fire", {
    fire = { run = shot, transitions = { { to = "rest" } } },
    rest = { transitions = { { to = "fire", after = 0.13 } } },
  }) },
  { "a delayed message", {
    on_enter = function(self) self:send(self, "fire") end,
    on = { fire = function(self)
      self.shots += 1
      self:send(self, "fire", nil, 0.13)
    end },
    run = ai.wait(),
  } },
}

local function near(actual, wanted, slack)
  expect(if math.abs(actual - wanted) <= slack then wanted else actual, wanted)
end

for _, gun in guns do
  test(`{gun[1]} fires 462 times a minute at any tick rate`, function(world)
    for _, rate in { 10, 30, 144 } do
      local agent = spawn(world, { shots = 0 }, gun[2])
      world:tick(1 / rate, 60 * rate)
      near(agent.shots, 461, 1)
      world:remove(agent)
    end
  end)

  test(`{gun[1]} fires once in a hitch, and owes nothing after it`, function(world)
    local agent = spawn(world, { shots = 0 }, gun[2])
    world:tick(0.01, 20)
    agent.shots = 0
    world:tick(5)
    expect(agent.shots, 1)
    world:tick(0.01, 2)
    expect(agent.shots, 1)
    world:tick(0.01, 98)
    near(agent.shots, 8, 1)
  end)
end

test("a chooser's every keeps its rate", function(world)
  for _, rate in { 10, 30, 144 } do
    local function option(name, turn)
      return { name = name, weight = `shots % 2 == {turn}`, run = ai.sequence { shot, ai.wait() } }
    end
    local agent = spawn(world, { shots = 0 }, ai.utility { every = 0.13, option("left", 0), option("right", 1) })
    world:tick(1 / rate, 60 * rate)
    near(agent.shots, 461, 1)
    world:remove(agent)
  end
end)

test("a brain with every keeps the time of its waits", function(world)
  local agent = world:spawn(ai.brain { name = "slow", every = 0.25, memory = { shots = 0 }, run = ai.sequence { shot, ai.wait(0.6) } })
  world:tick(0.1, 600)
  expect(agent.shots, 100)
end)

test("the conditions above a loop are looked at before its next pass", function(world)
  local agent = spawn(world, { shots = 0, ammo = 3 }, {
    when = "ammo > 0",
    run = ai.loop { ai.sequence { shot, ai.wait(0.13), ai.set("ammo -= 1") } },
  })
  world:tick(0.1, 20)
  expect(agent.shots, 3)
end)

test("an empty magazine is reloaded from the moment of the last shot", function(world)
  for _, rate in { 10, 144 } do
    local agent = spawn(world, { shots = 0, ammo = 3 }, states("fire", {
      fire = {
        run = ai.loop { ai.sequence { ai.set("shots += 1; ammo -= 1"), ai.wait(0.13) } },
        transitions = { { to = "reload", when = "ammo == 0" } },
      },
      reload = { run = ai.set("ammo = 3"), transitions = { { to = "fire", after = 0.74 } } },
    }))
    world:tick(1 / rate, 60 * rate)
    expect(agent.shots, 180)
    world:remove(agent)
  end
end)

test("deadlines within one tick are met in their order", function(world)
  spawn(world, {}, ai.sequence {
    ai.parallel { ai.sequence { ai.wait(0.3), say("late") }, ai.sequence { ai.wait(0.1), say("early") } },
    { timeout = 0.2, run = ai.sequence { ai.wait(0.1), say("in time") } },
    ai.optional { timeout = 0.1, run = ai.sequence { ai.wait(0.2), say("too late") } },
    ai.wait(),
  })
  world:tick(1, 2)
  expect(world:log(), { "early", "late", "in time" })
end)

test("an action that the game finishes is followed by the next pass in that tick", function(world)
  for _, repeating in { ai.loop, ai.sequence, ai.layers, ai.actions, ai.utility } do
    local agent = spawn(world, {}, repeating { ai.act("swing") })
    world:tick(0.1)
    world:finish(world:commands()[1].ticket, true)
    world:tick(0.1)
    expect(#world:commands(), 1)
    world:remove(agent)
    world:tick(0.1)
    world:commands()
  end
end)

test("an item that begins again keeps its lanes", function(world)
  spawn(world, { shots = 0 }, ai.actions { fire, ai.act("idle") })
  world:tick(0.1, 10)
  expect(world:commands(), {})
end)

test("functions and passes that take no time get one turn a tick, whatever deadlines fall in it", function(world)
  local function count(key)
    return function(self, dt) self[key] += dt end
  end
  local agent = spawn(world, { shots = 0, outer = 0, inner = 0, step = 0, passes = 0 }, ai.parallel {
    on_update = count("outer"),
    ai.loop { { on_update = count("inner"), run = fire } },
    ai.loop { ai.sequence { ai.wait(0.07), ai.wait(0.08) } },
    ai.loop { ai.set("passes += 1") },
    function(self, dt)
      self.step += dt
      return ai.RUNNING
    end,
  })
  world:tick(0.125, 80)
  expect({ agent.outer, agent.inner, agent.step, agent.passes }, { 10, 10, 10, 80 })
end)

-- A nest of choosers and timers. A whole pass takes more than a tenth of a second, but one that is interrupted may not,
-- so `gap` is the shortest time after which any leaf began again.
local function random_brain(seed)
  local roll, memory, count = dice(seed), { gap = math.huge }, 0
  local function seconds(least)
    return least + roll(400000) / 1000003
  end

  local function leaf()
    count += 1
    local began = `began{count}`
    memory[`n{count}`], memory[began] = 0, -1
    return ai.sequence {
      on_enter = function(self)
        self.gap, self[began] = math.min(self.gap, self:time() - self[began]), self:time()
      end,
      ai.wait(seconds(0) / 8),
      ai.set(`n{count} += 1`),
      ai.wait(seconds(0.11)),
    }
  end

  local function node(depth)
    if depth == 0 then
      return leaf()
    end
    local first, second = node(depth - 1), node(roll(depth) - 1)
    local resting = { cooldown = seconds(0.11), run = first }
    local limit = { { to = "over", after = seconds(1) } }
    local function for_a_while(endless)
      return states("busy", { busy = { run = endless, transitions = limit }, over = { final = "success" } })
    end
    return ({
      ai.sequence { first, second },
      ai.loop { times = roll(3), first },
      ai.parallel { need = ({ "all", "any", "first" })[roll(3)], first, second },
      ai.optional(ai.retry { attempts = 2, recover = second, { timeout = seconds(0.11), run = first } }),
      ai.selector { resting, second },
      ai.utility { every = seconds(0.11), { weight = 2, cooldown = seconds(0.11), run = first }, second },
      ai.round_robin { first, second },
      for_a_while(ai.layers { resting, second }),
      for_a_while(ai.actions { resting, second }),
      for_a_while({ done = false, run = first }),
      for_a_while(states("one", {
        one = { run = first, transitions = { { to = "two", result = "success" } } },
        two = { run = second, transitions = { { to = "one", after = seconds(0.11) } } },
      })),
    })[roll(11)]
  end

  local run = node(3)
  return ai.brain { name = `random {seed}`, memory = memory, run = run }, count
end

for seed = 1, 60 do
  test(`random timers {seed} give the same counts at every tick rate`, function(world)
    local brain, leaves = random_brain(seed)
    local function counts(advance)
      local agent, found = world:spawn(brain), {}
      world:tick(0)
      advance()
      for leaf = 1, leaves do
        found[leaf] = agent[`n{leaf}`]
      end
      local gap = agent.gap
      world:remove(agent)
      return found, gap
    end

    local wanted, gap = counts(function() world:tick(1 / 144, 144 * 20) end)
    -- Only one pass begins in a tick, so the ticks must be shorter than the gap.
    local least = math.ceil(1 / math.max(gap - 1 / 144, 1 / 144))
    for _, rate in { 10, 30, 60 } do
      rate = math.max(rate, least)
      expect(counts(function() world:tick(1 / rate, rate * 20) end), wanted)
    end
    local roll, rate = dice(seed), math.max(10, least)
    expect(counts(function()
      for _ = 1, rate * 20 do
        local part = roll(99) / 100 / rate
        world:tick(part)
        world:tick(1 / rate - part)
      end
    end), wanted)
  end)
end
