local support = require("./support")
local busy, say, spawn, traced = support.busy, support.say, support.spawn, support.traced

local function go(state)
  return function(self) self:go(state) end
end

local function once(node)
  return ai.sequence { ai.optional(node), ai.wait() }
end

test("a state that is a machine enters its substate at once, and one under run at its first update", function(world)
  local function inner()
    return ai.machine { initial = "leaf", states = { leaf = {} } }
  end
  local function outer(state)
    return ai.machine { initial = "a", states = { a = { on = { next = go("b") } }, b = state } }
  end
  local function entered(state)
    local agent = spawn(world, {}, outer(state))
    world:send(agent, "next")
    world:tick(1)
    return world:active(agent)
  end
  expect(entered(inner()), { "b", "leaf" })
  expect(entered({ run = inner() }), { "b" })
end)

test("go in on_enter keeps the state's body and substates from starting", function(world)
  local agent = spawn(world, {}, ai.machine {
    initial = "a",
    states = { a = ai.machine { on_enter = go("b"), initial = "sub", states = { sub = traced("sub") } }, b = traced("b") },
  })
  world:tick(1)
  expect({ world:log(), world:active(agent) }, { {}, { "a" } })
  world:tick(1)
  expect(world:log(), { "+b" })
end)

test("go stops the other branches in its machine, but not those outside", function(world)
  spawn(world, {}, ai.parallel {
    ai.machine { initial = "a", states = { a = ai.parallel { go("b"), say("inside") }, b = {} } },
    say("outside"),
  })
  world:tick(1)
  expect(world:log(), { "outside" })
end)

test("go from above finds the outermost running machine that has the state", function(world)
  local agent = spawn(world, {}, { on = { next = go("b") }, run = ai.machine {
    initial = "a",
    states = { a = ai.machine { initial = "x", states = { x = {}, b = {} } }, b = {} },
  } })
  world:send(agent, "next")
  world:tick(1)
  expect(world:active(agent), { "b" })
end)

test("go leaves a committed state, and is an error in on_exit", function(world)
  local agent = spawn(world, {}, ai.machine {
    initial = "a",
    states = { a = { commit = true, on_update = go("b"), on_exit = go("c") }, b = {}, c = {} },
  })
  world:tick(1, 3)
  expect({ world:active(agent), #world:errors() }, { { "b" }, 1 })
end)

test("go in a final state keeps the machine from ending", function(world)
  local agent = spawn(world, {}, once(ai.machine {
    initial = "last",
    states = { last = { final = "success", run = go("more") }, more = {} },
  }))
  world:tick(1, 3)
  expect(world:active(agent), { "more" })
end)

test("a change that was asked for is dropped with its machine, and survives a load", function(world)
  local agent = spawn(world, {}, ai.machine { initial = "a", states = { a = { on_update = go("b") }, b = {} } })
  world:tick(1)
  world:load(world:save())
  world:tick(1)
  expect(world:active(agent), { "b" })

  spawn(world, {}, ai.parallel {
    need = "any",
    ai.machine { initial = "a", states = { a = traced("a", { on_update = go("b") }), b = traced("b") } },
    ai.check(true),
  })
  world:tick(1, 2)
  expect(world:log(), { "+a", "-a interrupted", "+a", "-a interrupted" })
end)

test("a final state ends its machine with its own word, whatever its body gave", function(world)
  spawn(world, {}, once(ai.machine(traced("m", {
    initial = "last",
    states = { last = traced("last", { final = "failure", run = ai.wait(1) }) },
  }))))
  world:tick(1, 2)
  expect(world:log(), { "+m", "+last", "-last success", "-m failure" })
end)

test("a submachine's end is its state's result, and a brain's top machine rests", function(world)
  local agent = spawn(world, {}, ai.machine {
    initial = "job",
    states = {
      job = ai.machine {
        initial = "lost",
        states = { lost = { final = "failure" } },
        transitions = { { to = "job", result = "success" }, { to = "over", result = "failure" } },
      },
      over = traced("over", { final = "success" }),
    },
  })
  world:tick(1, 5)
  expect({ world:active(agent), world:log() }, { { "over" }, { "+over" } })
end)

test("history does not bring back a machine that ended", function(world)
  spawn(world, {}, ai.loop { ai.machine {
    history = true,
    initial = "a",
    states = { a = traced("a", { transitions = { { to = "z", after = 1 } } }), z = { final = "success" } },
  } })
  world:tick(1, 3)
  expect(world:log(), { "+a", "-a interrupted", "+a" })
end)

test("a state with done repeats its body and then keeps success", function(world)
  local agent = spawn(world, { n = 0 }, ai.machine {
    initial = "a",
    states = { a = traced("a", { done = "n >= 2", run = ai.set("n += 1"), transitions = { { to = "b", after = 5 } } }), b = {} },
  })
  world:tick(1, 6)
  expect({ agent.n, world:log() }, { 2, { "+a", "-a success" } })
end)

test("a transition needs all of on, when, after and result", function(world)
  local agent = spawn(world, { ok = false }, ai.machine {
    initial = "a",
    states = { a = { run = ai.wait(1), transitions = { { to = "b", on = "poke", when = "ok", after = 4, result = "success" } } }, b = {} },
  })
  local function poke(ok)
    agent.ok = ok
    world:send(agent, "poke")
    world:tick(2)
    return world:active(agent)[1]
  end
  expect({ poke(true), poke(true), poke(false), poke(true) }, { "a", "a", "a", "b" })
end)

test("PREVIOUS with no earlier state goes to initial, and an inner transition beats an outer any", function(world)
  local agent = spawn(world, {}, ai.machine {
    initial = "outer",
    any = { { to = "other", on = "poke" } },
    states = {
      outer = ai.machine { initial = "a", states = { a = traced("a", { transitions = { { to = ai.PREVIOUS, on = "poke" } } }) } },
      other = {},
    },
  })
  world:send(agent, "poke")
  world:tick(1)
  expect({ world:active(agent), world:log() }, { { "outer", "a" }, { "+a", "-a interrupted", "+a" } })
end)

test("one message moves a machine on each parallel branch", function(world)
  local function switch(from, to)
    return ai.machine { initial = from, states = { [from] = { transitions = { { to = to, on = "flip" } } }, [to] = {} } }
  end
  local agent = spawn(world, {}, ai.parallel { switch("a", "b"), switch("c", "d") })
  world:broadcast("flip")
  world:tick(1)
  expect(world:active(agent), { "b", "d" })
end)

test("a state's handler that handles a message keeps it from the machine's any", function(world)
  local agent = spawn(world, {}, ai.machine {
    initial = "a",
    any = { { to = "b", on = "hit" } },
    states = { a = { on = { hit = say("parried") } }, b = {} },
  })
  world:send(agent, "hit")
  world:tick(1)
  expect({ world:active(agent), world:log() }, { { "a" }, { "parried" } })
end)

test("a message is copied when sent, reaches oneself next tick, and a broadcast skips its sender", function(world)
  world:spawn(ai.brain {
    name = "echo",
    on = { note = function(self, data, sender) self:log(`{data.n} {sender == self}`) end },
    on_enter = function(self)
      local data = { n = 1 }
      self:send(self, "note", data)
      data.n = 2
      self:broadcast("note", data)
    end,
  })
  world:tick(1)
  expect(world:log(), {})
  world:tick(1, 2)
  expect(world:log(), { "1 true" })
end)

test("with every, messages are not delayed and meters keep moving", function(world)
  local agent = world:spawn(ai.brain {
    name = "slow",
    every = 100,
    memory = { m = ai.meter { rate = 1 } },
    run = ai.machine { initial = "a", states = { a = { transitions = { { to = "b", on = "poke" } } }, b = {} } },
  })
  world:tick(1, 2)
  world:send(agent, "poke")
  world:tick(1)
  expect({ world:active(agent), agent.m }, { { "b" }, 3 })
end)

test("mail on its way reaches an agent that has become another, and become waits for the next tick", function(world)
  local moth = ai.brain { name = "moth", on = { light = say("flies") } }
  local agent = world:spawn(ai.brain {
    name = "larva",
    on = { light = say("hides") },
    run = ai.sequence { function(self) self:become(moth) end, say("still a larva"), ai.wait() },
  })
  world:send(agent, "light", nil, 2)
  world:tick(1)
  world:load(world:save())
  world:tick(1, 2)
  expect({ world:log(), ai.brain_name(agent) }, { { "still a larva", "flies" }, "moth" })
end)

test("go in a query's handler is made at the top of the next tick", function(world)
  local agent = spawn(world, {}, ai.machine {
    initial = "a",
    states = { a = { on = { halt = function(self) self:go("b") return 7 end } }, b = {} },
  })
  world:tick(1)
  expect({ world:ask(agent, "halt"), world:active(agent) }, { 7, { "a" } })
  world:tick(1)
  expect(world:active(agent), { "b" })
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

test("go in a plan's step applies no post and starts no further step", function(world)
  local agent = spawn(world, { wood = false }, ai.machine {
    initial = "a",
    states = {
      a = { run = ai.planner { goals = { busy("burn", { pre = "wood" }) }, tasks = { { name = "chop", post = "wood = true", run = go("b") } } } },
      b = {},
    },
  })
  world:tick(1, 2)
  expect({ world:active(agent), world:log(), agent.wood }, { { "b" }, {}, false })
end)
