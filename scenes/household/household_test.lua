local scene = require("./scene")

local DT = 1 / 60
local wait_for = require("../waiting")(DT)

local function at(x, y)
  return vector.create(x, y)
end

-- Starts the scene with the resident in the open, with these needs.
local function begin(world, hunger, thirst, tiredness)
  world:start(scene)
  local resident = world.memory.resident
  resident.hunger, resident.thirst, resident.tiredness = hunger, thirst, tiredness
  return resident
end

local function doing(world)
  return world:active(world.memory.resident)[1]
end

test("left alone for ten minutes, no need reaches 100", function(world)
  world:start(scene)
  world:tick(DT, 36000)
  local report = world:report()
  expect(report.peak_need < 100, true)
  for _, need in { "hunger", "thirst", "tiredness" } do
    expect(report.satisfied[need] >= 3, true)
  end
end)

test("by default it goes to the nearest fixture and uses it", function(world)
  local resident = begin(world, 30, 0, 0)
  wait_for(world, 5, function() return resident.hunger < 25 end)
  expect(world:active(resident), { "potter", "use" })
  expect(ai.brain_name(resident.target), "fridge")
  expect(resident.position, resident.target.position)
end)

test("it moves in four directions", function(world)
  local resident = begin(world, 0, 0, 60)
  for _ = 1, 300 do
    world:tick(DT)
    expect(resident.position.x % 1 == 0 or resident.position.y % 1 == 0, true)
  end
end)

test("a need above 50 takes over until it is below 15", function(world)
  local resident = begin(world, 0, 49, 0)
  world:tick(DT)
  expect(doing(world), "potter")
  wait_for(world, 1, function() return doing(world) == "drink" end)
  expect(resident.thirst > 50, true)
  wait_for(world, 15, function() return doing(world) ~= "drink" end)
  expect(resident.thirst < 15 and resident.thirst > 14, true)
  expect(world:report().satisfied, { hunger = 0, thirst = 1, tiredness = 0 })
  -- It lingers at the sink with its thirst about 15, which is still the same drink.
  world:tick(DT, 300)
  expect(world:report().satisfied.thirst, 1)
end)

test("another need takes over only when it is more than 25 ahead", function(world)
  local resident = begin(world, 55, 0, 0)
  world:tick(DT)
  resident.thirst = 79
  world:tick(DT)
  expect(doing(world), "eat")
  resident.thirst = 81
  world:tick(DT)
  expect(doing(world), "drink")
end)

test("it turns to nearer food by its next cell, and uses it up once", function(world)
  local resident = begin(world, 70, 0, 0)
  world:tick(DT, 20)
  expect(ai.brain_name(resident.target), "fridge")
  world:use("food", at(7, 13))
  world:tick(DT)
  local food = resident.target
  expect(ai.brain_name(food), "food")
  wait_for(world, 2, function() return not ai.alive(food) end)
  expect(resident.hunger > 30 and resident.hunger < 34, true)
  expect(ai.brain_name(resident.target), "fridge")
end)

test("it gives up on food that is erased", function(world)
  local resident = begin(world, 70, 0, 0)
  world:use("food", at(7, 15))
  world:tick(DT, 20)
  world:use("erase", at(7, 15))
  world:tick(DT)
  expect(ai.brain_name(resident.target), "fridge")
end)

test("walled in, it waits, and goes on when a way opens", function(world)
  local resident = begin(world, 70, 0, 0)
  local home = resident.position
  for _, side in { at(1, 0), at(0, 1), at(-1, 0), at(0, -1) } do
    world:use("wall", home + side)
  end
  world:tick(DT, 600)
  expect(resident.position, home)
  expect(doing(world), "eat")
  world:use("erase", home + at(0, 1))
  wait_for(world, 0.6, function() return resident.position.y >= home.y + 1 end)
  wait_for(world, 15, function() return resident.hunger < 15 end)
end)

test("a cell holds one thing at most, and fixtures stay", function(world)
  local resident = begin(world, 0, 0, 0)
  local before, fridge = world:count(), world:agents("fridge")[1].position
  for _, tool in { "food", "water", "wall" } do
    world:use(tool, at(0, 0))
    world:use(tool, fridge)
    world:use(tool, at(9, 3))
    world:use(tool, at(-1, 40))
  end
  world:use("wall", resident.position)
  world:use("erase", fridge)
  world:use("erase", at(-1, 40))
  world:tick(DT)
  expect(world:count(), before + 1)
  expect({ world:is_wall(at(0, 0)), world:is_wall(fridge), world:is_wall(at(7, 11)) }, { false, false, false })
end)
