local scene = require("./scene")

local DT = 0.05
local wait_for = require("../waiting")(DT)
local GOLD = vector.create(14, 10)

local function at(x, y)
  return vector.create(x, y)
end

-- Starts the scene with nothing but the gold, and no waves.
local function clear_field(world)
  world:start(scene)
  world:remove(world:agents("horde")[1])
  for _, thing in world:nearby(GOLD, 50, "thing") do
    world:use("erase", thing.position)
  end
  world:tick(DT)
end

-- Walls in the gold, two cells out, with a door if there is a place for one.
local function enclose(world, door)
  for x = -2, 2 do
    for y = -2, 2 do
      local cell = GOLD + at(x, y)
      if math.max(math.abs(x), math.abs(y)) == 2 then
        world:use(if cell == door then "door" else "wall", cell)
      end
    end
  end
end

local function raid(world, from)
  return world:spawn("raider", { position = from or at(8, 10) })
end

local function wait_until_doing(world, raider, name)
  wait_for(world, 15, function() return world:active(raider)[1] == name end)
end

local function wait_for_theft(world)
  wait_for(world, 15, function() return world:report().stolen == 1 end)
end

test("left alone, waves come, break in, and are partly beaten off", function(world)
  world:start(scene)
  world:tick(0.1, 1500)
  local report = world:report()
  expect(report.waves >= 4, true)
  for _, count in { "stolen", "slain", "ladders", "doors_broken" } do
    expect({ count, report[count] > 0 }, { count, true })
  end
end)

test("a raider moves to the gold and takes a coin", function(world)
  clear_field(world)
  local raider = raid(world)
  world:tick(DT)
  expect(world:active(raider), { "move to gold" })
  wait_for_theft(world)
  world:tick(DT)
  expect(ai.alive(raider), false)
  expect(world:bodies_at(GOLD, "gold")[1].coins < 29.5, true)
end)

test("it fights while it walks", function(world)
  clear_field(world)
  world:use("defender", at(11, 11))
  local raider, defender = raid(world), world:agents("defender")[1]
  wait_until_doing(world, raider, "attack")
  local before = raider.position
  world:tick(DT, 15)
  expect(world:active(raider), { "attack", "move to gold" })
  expect(raider.position.x > before.x + 1, true)
  expect(math.round(defender.health), 39)
end)

test("it stands still to build a ladder, and then crosses", function(world)
  clear_field(world)
  enclose(world)
  local raider = raid(world)
  wait_until_doing(world, raider, "build ladder")
  local before = raider.position
  world:tick(DT, 100)
  expect({ world:active(raider), raider.position }, { { "build ladder" }, before })
  expect(ai.cell(raider), at(11, 10))
  wait_for_theft(world)
  expect({ world:report().ladders, world:cost(at(12, 10)) }, { 1, 1 })
end)

test("it goes out of its way for a door, and stands still to break it", function(world)
  clear_field(world)
  enclose(world, at(14, 8))
  local raider = raid(world)
  wait_until_doing(world, raider, "break door")
  local before = raider.position
  world:tick(DT, 40)
  expect({ world:active(raider), raider.position }, { { "break door" }, before })
  wait_for_theft(world)
  expect({ world:report().doors_broken, world:report().ladders }, { 1, 0 })
end)

test("a fight comes before a ladder, and does not get it through the wall", function(world)
  clear_field(world)
  enclose(world)
  local raider = raid(world)
  wait_until_doing(world, raider, "build ladder")
  local before = raider.position
  world:use("defender", at(11, 11))
  world:tick(DT, 30)
  expect({ world:active(raider), raider.position }, { { "attack" }, before })
  world:use("erase", at(11, 11))
  wait_until_doing(world, raider, "build ladder")
end)

test("walls are costs, not barriers: it goes round a short one and over a long one", function(world)
  clear_field(world)
  for y = 8, 12 do
    world:use("wall", at(11, y))
  end
  expect({ world:is_wall(at(11, 10)), world:cost(at(11, 10)) }, { false, 20 })
  raid(world)
  wait_for_theft(world)
  expect(world:report().ladders, 0)
  for y = 0, 20 do
    world:use("wall", at(11, y))
  end
  wait_until_doing(world, raid(world), "build ladder")
end)

test("it turns aside for a wall that is built in its way", function(world)
  clear_field(world)
  raid(world)
  world:tick(DT, 10)
  world:use("wall", at(12, 10))
  wait_for_theft(world)
  expect(world:report().ladders, 0)
end)

test("those who come later use the ladder", function(world)
  clear_field(world)
  enclose(world)
  raid(world)
  wait_for_theft(world)
  raid(world, at(14, 5))
  wait_for(world, 10, function() return world:report().stolen == 2 end)
  expect(world:report().ladders, 1)
end)

test("between waves the fort is repaired and the fallen get up", function(world)
  world:start(scene)
  local defenders = world:count("defender")
  world:send(world:agents("defender")[1], "hit", 100)
  wait_for(world, 30, function() return world:report().doors_broken > 0 end)
  expect(world:count("fallen") > 0, true)
  wait_for(world, 60, function() return world:report().waves == 2 end)
  expect(world:count("defender"), defenders)
  for _, door in world:agents("door") do
    expect({ door.standing, world:cost(door) }, { true, 8 })
  end
end)

test("a cell holds one thing, and the gold cannot be erased", function(world)
  world:start(scene)
  local before = world:count()
  for _, tool in { "wall", "door", "defender" } do
    for _, cell in { at(1, 1), GOLD, at(-1, 50) } do
      world:use(tool, cell)
    end
  end
  world:use("erase", GOLD)
  world:use("erase", at(-1, 50))
  world:tick(DT)
  expect(world:count(), before + 1)
end)

test("a save made in the thick of it goes on in the same way", function(world)
  world:start(scene)
  world:tick(0.1, 120)
  local save = world:save()
  world:tick(0.1, 100)
  local hash = world:hash()
  world:load(save)
  world:tick(0.1, 100)
  expect(world:hash(), hash)
end)
