-- Run these with `gumption test`.

local guard = require("./guard")
local intruder = require("./intruder")

local function on_duty(world)
  world:set_grid(ai.grid { width = 10, height = 3 })
  return world:spawn(guard, { route = { vector.create(9, 0), vector.create(0, 0) } })
end

test("a guard walks to its first post", function(world)
  local agent = on_duty(world)
  world:tick(0.1)
  expect(world:active(agent), { "patrol" })
  expect(agent.goal, vector.create(9, 0))
end)

test("a tired guard rests", function(world)
  local agent = on_duty(world)
  agent.tiredness = 100
  world:tick(0.1)
  expect(world:active(agent), { "rest" })
end)

test("a guard catches an intruder in sight", function(world)
  local agent = on_duty(world)
  world:spawn(intruder, { position = vector.create(4, 1) })
  world:tick(0.1, 50)
  expect(agent.catches, 1)
  expect(world:count(intruder), 0)
end)
