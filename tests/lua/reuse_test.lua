local support = require("./support")
local busy, say, spawn = support.busy, support.say, support.spawn

test("a replacement may wrap the original and keeps its transitions", function(world)
  local greet = { name = "greet", run = say("hello") }
  local base = ai.brain { name = "base", run = ai.machine { initial = "greet", states = {
    greet = { extends = greet, transitions = { { to = "rest", result = "success" } } }, rest = {},
  } } }
  local agent = world:spawn(ai.brain { name = "polite", extends = base, replace = { greet = ai.sequence { say("bow"), greet } } })
  world:tick(0.1, 2)
  expect({ world:log(), world:active(agent) }, { { "bow", "hello" }, { "rest" } })
end)

test("extends merges data and states by key, joins transitions own first, and replaces children whole", function(world)
  local rest = { data = { a = 1, b = 2 }, transitions = { { to = "base", after = 1 } } }
  local machine = ai.machine { initial = "rest", states = { rest = rest, base = {}, own = {} } }
  local agent = spawn(world, {}, ai.machine {
    extends = machine,
    states = {
      rest = {
        extends = rest,
        data = { b = 3 },
        transitions = { { to = "own", after = 1 } },
        run = ai.sequence {
          extends = ai.sequence { say("x"), say("y") },
          function(self) self:log(`{self.data.a} {self.data.b}`) end,
        },
      },
    },
  })
  world:tick(1, 2)
  expect({ world:log(), world:active(agent) }, { { "1 3" }, { "own" } })
end)

test("replace reaches every behaviour of the name, and merges down a line of brains", function(world)
  local base = ai.brain { name = "base", run = ai.sequence {
    { name = "hit", run = say("base hit") },
    ai.optional { name = "hit", run = say("base hit") },
    { name = "shout", run = say("base shout") },
  } }
  local child = ai.brain { name = "child", extends = base, replace = { hit = say("child hit"), shout = say("child shout") } }
  world:spawn(ai.brain { name = "grandchild", extends = child, replace = { shout = say("own shout") } })
  world:tick(1)
  expect(world:log(), { "child hit", "child hit", "own shout" })
end)

test("a replaced task keeps its pre, post and cost", function(world)
  local base = ai.brain { name = "base", memory = { wood = false }, run = ai.planner {
    goals = { busy("burn", { pre = "wood" }) },
    tasks = { { name = "chop", post = "wood = true", run = say("axe") } },
  } }
  world:spawn(ai.brain { name = "modern", extends = base, replace = { chop = say("saw") } })
  world:tick(1)
  expect(world:log(), { "saw", "+burn" })
end)

test("a derived brain replaces one named behaviour and overrides config", function(world)
  local base = ai.brain { name = "base", config = { range = 5 }, memory = { distance = 8 }, run = ai.machine {
    initial = "idle",
    any = { { to = "attack", when = "distance < config.range" } },
    states = { idle = {}, attack = { on_enter = function(self) self:log("sword") end } },
  } }
  local archer = ai.brain { name = "archer", extends = base, config = { range = 10 },
    replace = { attack = { on_enter = function(self) self:log("bow") end } } }
  world:spawn(base)
  world:spawn(archer)
  world:tick(0.1)
  expect(world:log(), { "bow" })
end)
