local support = require("./support")
local busy, say, traced = support.busy, support.say, support.traced

local at = vector.create
local bed = ai.brain { name = "bed", body = { tags = "bed" } }

local function walker(run, on)
  return ai.brain { name = "walker", body = { speed = 1 }, memory = { target = ai.agent, alarm = false }, on = on, run = run }
end

local function corridor(world)
  world:set_grid(ai.grid { width = 10, height = 1 })
end

local function sleep()
  return { name = "sleep", claim = "target", run = ai.sequence { ai.seek { tags = "bed", as = "target" }, ai.wait() } }
end

test("a state's refusal of a move ends with the state, and a kind may pass to its family", function(world)
  corridor(world)
  local family = walker(ai.machine {
    initial = "rooted",
    states = {
      rooted = { on = { can_move_to = say("state", false) }, run = ai.move_to(at(2, 0)), transitions = { { to = "free", result = "failure" } } },
      free = { run = ai.move_to(at(2, 0)) },
    },
  }, { can_move_to = say("family") })
  local agent = world:spawn(ai.brain { name = "kind", extends = family, on = { can_move_to = say("kind", ai.PASS) } })
  world:tick(1, 5)
  expect({ world:log(), agent.position }, { { "state", "kind", "family" }, at(2, 0) })
end)

test("arrived and stuck fire the transitions of the state that walked", function(world)
  corridor(world)
  world:set_wall(at(5, 0))
  local agent = world:spawn(walker(ai.machine {
    initial = "near",
    states = {
      near = { run = ai.move_to(at(1, 0)), transitions = { { to = "far", on = "arrived" } } },
      far = { run = ai.move_to(at(9, 0)), transitions = { { to = "lost", on = "stuck" } } },
      lost = {},
    },
  }))
  world:tick(1, 6)
  expect(world:active(agent), { "lost" })
end)

test("a body does not walk on after a timeout", function(world)
  corridor(world)
  local agent = world:spawn(walker(ai.selector { { timeout = 2, run = ai.move_to(at(9, 0)) }, ai.wait() }))
  world:tick(1, 6)
  expect(agent.position, at(2, 0))
end)

test("a claim holds the agent that it took, though the key is written", function(world)
  local first, second = world:spawn(bed), world:spawn(bed)
  local agent = world:spawn(walker(ai.layers { busy("flee", { when = "alarm" }), busy("hold", { claim = "target" }) }), { target = first })
  world:tick(1)
  agent.target = second
  world:tick(1)
  expect({ world:claimant(first) == agent, world:claimant(second) == nil }, { true, true })
  agent.alarm = true
  world:tick(1)
  expect(world:claimant(first), nil)
end)

test("nested claims on one thing hold it until the outer one exits", function(world)
  local thing = world:spawn(bed)
  local agent = world:spawn(walker { claim = "target", run = ai.sequence { traced("inner", { claim = "target" }), ai.wait() } }, { target = thing })
  world:tick(1, 2)
  expect({ world:log(), world:claimant(thing) }, { { "+inner", "-inner success" }, agent })
end)

test("a claim is let go when on_enter fails by an error", function(world)
  local thing = world:spawn(bed)
  world:spawn(walker(ai.selector { { claim = "target", on_enter = function() error("boom") end }, ai.wait() }), { target = thing })
  world:tick(1)
  expect({ #world:errors(), world:claimant(thing) == nil }, { 1, true })
end)

test("a seek's walk and claim go on through a load and a reload, and end with become", function(world)
  corridor(world)
  local thing = world:spawn(bed, { position = at(8, 0) })
  local ghost = ai.brain { name = "ghost", body = {} }
  local on = { die = function(self) self:become(ghost) end }
  local agent = world:spawn(walker(sleep(), on))
  world:tick(0.5, 3)
  world:load(world:save())
  world:reload(walker(sleep(), on))
  world:tick(0.5, 2)
  expect({ agent.position, world:claimant(thing) }, { at(2.5, 0), agent })
  world:send(agent, "die")
  world:tick(0.5, 4)
  expect({ agent.position, world:claimant(thing) == nil }, { at(3, 0), true })
end)

test("a layer that takes over a walk is not stopped by the old walk's exit", function(world)
  corridor(world)
  local agent = world:spawn(walker(ai.layers { { when = "alarm", run = ai.move_to(at(0, 0)) }, ai.move_to(at(9, 0)) }))
  world:tick(1, 3)
  agent.alarm = true
  world:tick(1, 2)
  expect(agent.position, at(1, 0))
end)

test("two that follow each other meet, and one may walk to itself", function(world)
  corridor(world)
  local brain = walker(ai.sequence { ai.move_to("target"), busy("met") })
  local a, b, c = world:spawn(brain), world:spawn(brain, { position = at(9, 0) }), world:spawn(brain)
  a.target, b.target, c.target = b, a, c
  world:tick(0.3, 40)
  expect({ world:active(a), world:active(b), world:active(c) }, { { "met" }, { "met" }, { "met" } })
end)

test("a seeker does not find itself", function(world)
  corridor(world)
  local brain = ai.brain { name = "ant", body = { tags = "bed" }, memory = { target = ai.agent }, run = sleep() }
  local thing, agent = world:spawn(bed, { position = at(3, 0) }), world:spawn(brain)
  world:tick(1)
  expect(agent.target, thing)
end)

test("a smaller grid under a walking body harms nothing", function(world)
  corridor(world)
  local agent = world:spawn(walker(ai.selector { ai.move_to(at(9, 0)), busy("lost") }))
  world:tick(1, 5)
  world:set_grid(ai.grid { width = 2, height = 2 })
  world:tick(1, 3)
  expect(world:active(agent), { "lost" })
end)
