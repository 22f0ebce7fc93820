local librarian = require("./librarian")
local scene = require("./scene")

local DT = 0.1
local wait_for = require("../waiting")(DT)

local function at(x, y)
  return vector.create(x, y)
end

-- Starts the scene with full shelves and no visitors, and gives the librarian.
local function quiet_day(world)
  world:start(scene)
  world:set_config("entrance", "reader_every", 1e6)
  world:set_config("entrance", "thief_every", 1e6)
  for _, shelf in world:agents("shelf") do
    shelf.books = 6
  end
  return world.memory.librarian
end

local function goal(world)
  local plan = world:plan(world.memory.librarian)
  return plan[#plan]
end

test("left alone, she gets round to every goal", function(world)
  world:start(scene)
  world:tick(DT, 3000)
  local report = world:report()
  for _, count in { "shelved", "rests", "chats", "noises", "clues", "caught" } do
    expect({ count, report[count] > 0 }, { count, true })
  end
end)

test("she shelves the emptiest shelf, unless she is too tired", function(world)
  local she, shelves = quiet_day(world), world:agents("shelf")
  shelves[2].books, shelves[5].books = 4, 1
  world:tick(DT)
  expect({ goal(world), she.shelf }, { "shelve", shelves[5] })
  she.tiredness = 95
  world:tick(DT, 3)
  expect(goal(world), "rest")
  wait_for(world, 15, function() return she.rests == 1 end)
  wait_for(world, 1, function() return goal(world) == "shelve" end)
end)

test("the compound task fetches books from the store and tidies up", function(world)
  local she, shelf, door = quiet_day(world), world:agents("shelf")[1], world.memory.door
  shelf.books = 0
  world:tick(DT)
  local plan = world:plan(she)
  expect(table.move(plan, 4, 7, 1, {}), { "take_parcel", "lock_store", "hang_up_key", "shelve" })
  expect(table.find(plan, "fetch_key") < table.find(plan, "unlock_store"), true)
  expect(table.find(plan, "take_lamp") < 4, true)
  expect(world:is_wall(door), true)
  wait_for(world, 15, function()
    expect(goal(world), "shelve")
    return she.parcel
  end)
  expect(world:is_wall(door), false)
  wait_for(world, 25, function() return shelf.books == 1 end)
  expect({ world:is_wall(door), she.has_key, she.books }, { true, false, 4 })
end)

test("she leaves out what is already done", function(world)
  local she = quiet_day(world)
  world:agents("shelf")[1].books = 0
  she.has_key, she.lamp = true, 40
  world:tick(DT)
  expect(world:plan(she), { "unlock_store", "take_parcel", "lock_store", "hang_up_key", "shelve" })
end)

test("she does not chat again until other things have been done", function(world)
  local she = quiet_day(world)
  world:set_config("reader", "speed", 0)
  local function meet_reader()
    world:spawn("reader", { position = she.position })
    world:tick(DT, 2)
  end
  meet_reader()
  wait_for(world, 5, function() return she.chats == 1 end)
  expect({ she.reader ~= nil, world:score(she, "chat") }, { true, 0 })
  she.books = 6
  world:agents("shelf")[1].books = 0
  wait_for(world, 30, function() return she.shelved == 6 end)
  meet_reader()
  expect(world:score(she, "chat") > 0, true)
end)

test("she takes the lamp to look into a noise, once", function(world)
  local she = quiet_day(world)
  world:tick(DT)
  world:use("noise", at(10, 8))
  world:tick(DT, 4)
  expect(world:plan(she), { "take_lamp", "look_into_noise" })
  wait_for(world, 15, function() return she.noises == 1 end)
  -- She came within a cell of it, and has set off again in the same tick.
  expect(ai.distance(she, at(10, 8)) <= 1.01 + she.config.walk * DT, true)
  world:tick(DT, 100)
  expect(she.noises, 1)
end)

test("a noise in the locked store does not leave her stuck", function(world)
  local she = quiet_day(world)
  world:use("noise", at(20, 2))
  wait_for(world, 15, function() return she.noises == 1 end)
end)

test("a clue is looked into once, though it stays in view", function(world)
  local she = quiet_day(world)
  -- She faces the armchair, where she is going.
  local function stand_before_it()
    she.position, she.heading = at(21, 10), math.pi / 2
    world:tick(DT)
  end
  world:use("clue", at(21, 12))
  stand_before_it()
  wait_for(world, 5, function() return she.clues == 1 end)
  for _ = 1, 20 do
    stand_before_it()
    expect(she.clue, 0)
  end
  expect(world:count("clue"), 1)
  world:use("clue", at(22, 12))
  stand_before_it()
  wait_for(world, 5, function() return she.clues == 2 end)
end)

test("she drops her work to catch a thief", function(world)
  local she = quiet_day(world)
  world:agents("shelf")[1].books = 0
  world:tick(DT)
  world:use("thief", at(22, 8))
  wait_for(world, 1, function() return goal(world) == "catch_thief" end)
  wait_for(world, 5, function() return world:report().caught == 1 end)
  wait_for(world, 1, function() return goal(world) == "shelve" end)
end)

test("what was seen fades, and she gives up the search", function(world)
  local she = quiet_day(world)
  world:agents("shelf")[1].books = 0
  world:set_config("thief", "speed", 0)
  local thief = world:spawn("thief", { position = at(23, 8) })
  wait_for(world, 1, function() return she.thief == thief end)
  thief.position = at(1, 1)
  world:tick(DT, 21)
  expect({ she.thief, she.thief_at, goal(world) }, { nil, at(23, 8), "catch_thief" })
  expect(she.sighting > 0.6 and she.sighting < 0.7, true)
  world:tick(DT, 42)
  expect({ she.sighting, goal(world) }, { 0, "shelve" })
end)

test("a task that is added while it runs changes the plans", function(world)
  local she = quiet_day(world)
  world:agents("shelf")[1].books = 0
  world:tick(DT)
  expect(#world:plan(she), 7)

  -- The task that tasks.lua holds in a comment.
  local tasks = table.clone(require("./tasks"))
  table.insert(tasks, 1, { name = "empty_trolley", post = "books = 2", cost = 3, run = ai.seek { tags = "trolley" } })
  local planner = ai.planner { goals = require("./goals"), tasks = tasks }
  world:reload(ai.brain { name = "librarian", extends = librarian, run = planner })

  -- The plan in hand is still good, so she finishes it first.
  she.tiredness = 0
  wait_for(world, 60, function() return world:plan(she)[1] == "empty_trolley" end)
  expect(world:plan(she), { "empty_trolley", "shelve" })
end)

test("visitors cannot be put in a wall or the store", function(world)
  quiet_day(world)
  for _, cell in { at(0, 0), at(21, 2), at(-3, 40) } do
    world:use("thief", cell)
  end
  expect(world:count("thief"), 0)
end)
