local scene = require("./scene")

local DT = 1 / 60
local wait_for = require("../waiting")(DT)

local function at(x, y)
  return vector.create(x, y)
end

local function state(world, agent)
  return world:active(agent)[1]
end

local function substate(world, agent)
  return world:active(agent)[2]
end

local function put(intruder, place)
  intruder.position, intruder.goal = place, place
end

-- Starts the scene with nobody on watch, and gives the intruder.
local function empty_keep(world)
  world:start(scene)
  for _, enemy in world:nearby(vector.zero, math.huge, "enemy") do
    world:remove(enemy)
  end
  return world.memory.intruder
end

-- An enemy that stands still and faces right.
local function post(world, kind, place)
  return world:spawn(kind, { position = place, route = { place } })
end

test("left alone, everyone walks a round and the intruder stays hidden", function(world)
  world:start(scene)
  local stops = {}
  for _ = 1, 120 do
    world:tick(DT, 30)
    for _, enemy in world:nearby(vector.zero, math.huge, "enemy") do
      expect(state(world, enemy), "patrol")
      stops[enemy] = math.max(stops[enemy] or 0, enemy.stop)
    end
  end
  for enemy, furthest in stops do
    expect(furthest, #enemy.route)
  end
  expect(world:report(), { caught = 0, stolen = 0 })
end)

test("the intruder goes where the user clicks, and takes the gold", function(world)
  local intruder = empty_keep(world)
  world:use("sneak", at(0, 0))
  world:tick(DT, 10)
  expect(world:active(intruder), { "hide" })
  world:use("sneak", at(8, 11))
  world:tick(DT, 60)
  world:use("run", at(26, 2))
  wait_for(world, 12, function() return world:report().stolen == 1 end)
  expect(intruder.position, intruder.home)
end)

test("a guard hears running behind it, but not sneaking", function(world)
  local intruder, guard = empty_keep(world), post(world, "guard", at(19, 8))
  put(intruder, at(14, 6))
  world:use("sneak", at(14, 10))
  world:tick(DT, 120)
  expect(state(world, guard), "patrol")
  world:use("run", at(14, 6))
  wait_for(world, 1, function() return state(world, guard) == "investigate" end)
end)

test("a stone is looked into once", function(world)
  empty_keep(world)
  local guard = post(world, "guard", at(19, 8))
  world:use("stone", at(24, 9))
  wait_for(world, 4, function() return ai.distance(guard, at(24, 9)) <= 1 end)
  wait_for(world, 4, function() return state(world, guard) == "patrol" end)
  wait_for(world, 5, function() return guard.position == at(19, 8) end)
  expect(state(world, guard), "patrol")
end)

test("a guard that sees the intruder chases, attacks and catches it", function(world)
  local intruder, guard = empty_keep(world), post(world, "guard", at(14, 8))
  put(intruder, at(20, 8))
  wait_for(world, 0.5, function() return substate(world, guard) == "chase" end)
  wait_for(world, 2, function() return substate(world, guard) == "attack" end)
  wait_for(world, 3, function() return world:report().caught == 1 end)
  wait_for(world, 0.5, function() return substate(world, guard) == "search" end)
  wait_for(world, 6, function() return state(world, guard) == "patrol" end)
end)

test("a call for help is answered by the base brain, unless the fight answers first", function(world)
  local intruder = empty_keep(world)
  local spotter, helper = post(world, "guard", at(14, 8)), post(world, "dog", at(15, 15))
  put(intruder, at(20, 8))
  wait_for(world, 0.5, function() return state(world, helper) == "investigate" end)
  expect(helper.lead, at(20, 8))
  world:send(spotter, "help", at(1, 1))
  world:tick(DT)
  expect(spotter.suspicion, 0)
end)

test("hurt is reached from anywhere, and returns to the state before", function(world)
  local intruder, archer = empty_keep(world), post(world, "archer", at(14, 8))
  for _, before in { "patrol", "fight" } do
    wait_for(world, 0.5, function() return state(world, archer) == before end)
    world:send(archer, "hit")
    world:tick(DT)
    expect(state(world, archer), "hurt")
    wait_for(world, 2, function() return state(world, archer) ~= "hurt" end)
    expect(state(world, archer), before)
    put(intruder, at(20, 8))
  end
  world:use("stone", at(14, 8))
  world:tick(DT, 2)
  expect(state(world, archer), "hurt")
end)

test("an archer shoots from afar and refuses to leave its post", function(world)
  local intruder, archer = empty_keep(world), post(world, "archer", at(14, 8))
  put(intruder, at(24, 8))
  world:tick(DT, 120)
  expect({ substate(world, archer), archer.position, intruder.health }, { "chase", at(14, 8), 6 })
  put(intruder, at(21, 8))
  wait_for(world, 1, function() return intruder.health == 5 end)
  expect(archer.position, at(14, 8))
end)

test("a dog barks in place of striking, and that brings a guard", function(world)
  local intruder, dog = empty_keep(world), post(world, "dog", at(14, 8))
  world:set_config("dog", "shout", 0)
  local guard = post(world, "guard", at(26, 8))
  put(intruder, at(16, 8))
  wait_for(world, 2, function() return state(world, guard) == "investigate" end)
  expect({ substate(world, dog), intruder.health }, { "attack", 6 })
end)
