local support = require("./support")
local say, spawn = support.say, support.spawn

test("a state's handler runs before its transition is judged", function(world)
  local agent = spawn(world, { health = 10 }, ai.machine { initial = "alive", states = {
    alive = {
      on = { hit = function(self) self.health -= 10 end },
      transitions = { { to = "dead", on = "hit", when = "health <= 0" } },
    },
    dead = {},
  } })
  world:send(agent, "hit")
  world:tick(0.1)
  expect(world:active(agent), { "dead" })
end)

test("where branches meet, the parent hears once unless all have handled the message", function(world)
  local function hears(text) return function(self) self:log(text) end end
  local agent = spawn(world, {}, ai.parallel { on = { one = hears("parent"), both = hears("parent") },
    { on = { one = hears("left"), both = hears("left") }, run = ai.wait() },
    { on = { both = hears("right") }, run = ai.wait() },
    { on = { both = hears("third") }, run = ai.wait() },
  })
  world:send(agent, "one")
  world:send(agent, "both")
  world:tick(0.1)
  expect(world:log(), { "left", "parent", "left", "right", "third" })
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

test("a message is handled on the next tick, before the update", function(world)
  local listener = world:spawn(ai.brain { name = "listener",
    on = { ping = function(self, data) self:log("ping " .. data.count) end },
    on_update = function(self) self:log("think") end })
  world:spawn(ai.brain { name = "speaker", memory = { friend = ai.agent }, on_enter = function(self)
    local data = { count = 1 }
    self:send(self.friend, "ping", data)
    data.count = 2
  end }, { friend = listener })
  world:tick(0.1)
  expect(world:log(), { "think" })
  world:tick(0.1)
  expect(world:log(), { "ping 1", "think" })
end)

test("a second message in one tick finds the state that the first one entered", function(world)
  local agent = spawn(world, {}, ai.machine { initial = "calm", states = {
    calm = { transitions = { { to = "alert", on = "alarm" } } },
    alert = ai.machine { initial = "look", states = {
      look = { transitions = { { to = "chase", on = "seen" } } },
      chase = {},
    } },
  } })
  world:send(agent, "alarm")
  world:send(agent, "seen")
  world:tick(0.1)
  expect(world:active(agent), { "alert", "chase" })
end)

test("a message climbs from the state through what it extends to the brain and its parent", function(world)
  local function passes(text) return function(self) self:log(text); return ai.PASS end end
  local enemy = ai.brain { name = "enemy", on = { poke = function(self) self:log("enemy") end } }
  local watchful = { on = { poke = passes("watchful") } }
  local agent = world:spawn(ai.brain { name = "orc", extends = enemy, on = { poke = passes("orc") },
    run = ai.machine { initial = "idle", on = { poke = passes("machine") }, states = {
      idle = { extends = watchful, on = { poke = passes("idle") }, transitions = { { to = "deaf", on = "plug" } } },
      deaf = { on = { poke = function(self) self:log("deaf") end } },
    } } })
  world:send(agent, "poke")
  world:tick(0.1)
  expect(world:log(), { "idle", "watchful", "machine", "orc", "enemy" })
  world:send(agent, "plug")
  world:send(agent, "poke")
  world:tick(0.1)
  expect(world:log(), { "deaf" })
end)

test("delayed messages are never early and come in order of due time", function(world)
  local agent = world:spawn(ai.brain { name = "clock", on = { ring = function(self, data) self:log(data.text) end } })
  world:tick(0.1)
  world:send(agent, "ring", { text = "late" }, 1.0)
  world:send(agent, "ring", { text = "early" }, 0.95)
  world:tick(0.1, 9)
  expect(world:log(), {})
  world:tick(0.1)
  expect(world:log(), { "early", "late" })
end)

test("a transition does not keep a message from the handlers above", function(world)
  local agent = world:spawn(ai.brain { name = "guard", memory = { health = 100 },
    on = { hit = function(self, data) self.health = self.health - data.damage end },
    run = ai.machine { initial = "idle", any = { { to = "hurt", on = "hit" } }, states = { idle = {}, hurt = {} } } })
  world:send(agent, "hit", { damage = 30 })
  world:tick(0.1)
  expect({ agent.health, world:active(agent) }, { 70, { "hurt" } })
end)

test("messages come in the order of their times and then of their sending, however they were sent", function(world)
  local agent = world:spawn(ai.brain {
    name = "listener",
    memory = { heard = "" },
    on = { note = function(self, text) self.heard ..= text end },
  })
  world:send(agent, "note", "e", 0.15)
  world:send(agent, "note", "a", 0.05)
  world:tick(0.04)
  world:send(agent, "note", "1")
  world:broadcast("note", "2")
  world:send(agent, "note", "b", 0.05)
  world:send(agent, "note", "3")
  world:broadcast("note", "4")
  world:tick(1)
  expect(agent.heard, "1234abe")
end)

test("a broadcast to those nearby reaches those who were near when it was sent, also after a load", function(world)
  local brain = ai.brain { name = "ear", body = {}, memory = { heard = 0 }, on = { hey = function(self) self.heard += 1 end } }
  local near, far = world:spawn(brain), world:spawn(brain, { position = vector.create(9, 0) })
  world:broadcast_within(vector.zero, 1, "hey")
  near.position, far.position = far.position, near.position
  world:load(world:save())
  world:tick(0.1)
  expect({ near.heard, far.heard }, { 1, 0 })
end)

test("the leaf sends a message with its data, and fails without anyone to send to", function(world)
  local target = world:spawn(ai.brain { name = "target", on = { hit = function(self, damage) self:log(damage) end } })
  local archer = ai.brain { name = "archer", memory = { foe = ai.agent, power = 2 },
    run = ai.selector { ai.sequence { ai.send("foe", "hit", "power * 3"), ai.wait() }, { name = "idle", run = ai.wait() } } }
  world:spawn(archer, { foe = target })
  local alone = world:spawn(archer)
  world:tick(0.1, 2)
  expect({ world:log(), world:active(alone) }, { { "6" }, { "idle" } })
end)
