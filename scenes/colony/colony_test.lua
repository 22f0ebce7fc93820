local scene = require("./scene")
local settler = require("./settler")

local DT = 0.25
local wait_for = require("../waiting")(DT)

local function found(world, population)
  world:set_config(settler, "population", population)
  world:start(scene)
  return world:agents(settler)
end

-- One settler with no needs, past arriving.
local function hermit(world, job)
  local one = found(world, 1)[1]
  one.hunger, one.thirst, one.tiredness, one.loneliness = 0, 0, 0, 0
  one.job, one.edge, one.time_left = job, 0, 1000
  return one
end

local function is_doing(world, agent, name)
  return table.find(world:active(agent), name) ~= nil
end

test("there are five thousand settlers, on a map with room for them", function(world)
  world:start(scene)
  expect(world:count(settler), 5000)
  expect(world:count("gate"), 100)
  local gates = world:agents("gate")
  expect(world:can_reach(gates[1], gates[100]), true)
end)

test("a machine holds lanes, which hold utility, which holds a planner", function(world)
  local one = hermit(world, "carpenter")
  world:tick(DT)
  expect(world:active(one), { "arriving" })
  wait_for(world, 5, function() return is_doing(world, one, "work") end)
  expect(world:active(one), { "living", "go about", "work", "sharpen" })
  expect(world:plan(one), { "sharpen", "fell", "carve", "deliver_chair" })
end)

for job, product in { carpenter = "chairs", smith = "swords", forager = "food" } do
  test(`a {job} makes {product}`, function(world)
    hermit(world, job)
    wait_for(world, 55, function() return world:report().made[product] == 1 end)
  end)
end

for key, option in { hunger = "eat", thirst = "drink", tiredness = "sleep" } do
  test(`{key} outweighs work, and is seen to`, function(world)
    local one = hermit(world, "smith")
    wait_for(world, 5, function() return is_doing(world, one, "work") end)
    one[key] = 80
    wait_for(world, 3, function() return is_doing(world, one, option) end)
    wait_for(world, 30, function() return one[key] < 5 end)
  end)
end

test("no two settlers use one bed or one workbench", function(world)
  local settlers, uses = found(world, 50), { bed = 0, workbench = 0 }
  for index, one in settlers do
    one.tiredness, one.edge = if index <= 20 then 90 else 0, 0
  end
  for _ = 1, 30 do
    world:tick(DT, 4)
    for _, one in world:agents(settler) do
      for key, use in { bed = "sleep", workbench = "sharpen" } do
        if is_doing(world, one, use) and one[key] then
          expect(world:claimant(one[key]), one)
          uses[key] += 1
        end
      end
    end
  end
  expect({ uses.bed > 50, uses.workbench > 10 }, { true, true })
end)

test("they talk while they walk", function(world)
  local one = hermit(world, "forager")
  wait_for(world, 5, function() return #world:path(one) > 0 end)
  local other = world:spawn(settler, { position = one.position, loneliness = 40 })
  one.loneliness = 90
  world:tick(DT)
  local before = one.position
  world:tick(DT)
  expect({ is_doing(world, one, "talk"), one.position ~= before }, { true, true })
  expect(other.loneliness < 20, true)
end)

test("a settler whose time is up leaves by a gate, and a newcomer arrives", function(world)
  local one = hermit(world, "smith")
  one.time_left = 0
  wait_for(world, 30, function() return not ai.alive(one) end)
  world:tick(DT)
  local report = world:report()
  expect({ report.settlers, report.departures, report.arrivals }, { 1, 1, 1 })
  expect(world:agents(settler)[1].position, world:agents("gate")[1].position)
end)

test("goods go to the settler's own store, or to another if that is gone", function(world)
  local one = found(world, 100)[1]
  world:set_config(settler, "population", 0)
  for _, other in world:agents(settler) do
    if other ~= one then
      world:remove(other)
    end
  end
  local stores = world:agents("store")
  local function deliver_from(place)
    one.position, one.job, one.carrying, one.time_left = place, "forager", "food", 1000
    one.hunger, one.thirst, one.tiredness = 0, 0, 0
    wait_for(world, 30, function() return one.carrying == "" end)
  end
  one.home = stores[2]
  deliver_from(stores[1].position)
  expect(ai.distance(one, stores[2]) < 2, true)
  world:use("erase", stores[2].position)
  deliver_from(one.position)
  expect(ai.distance(one, stores[1]) < 2, true)
end)

test("a feast gathers those near, who then go back to work", function(world)
  local one, square = hermit(world, "smith"), vector.create(13, 12)
  wait_for(world, 5, function() return is_doing(world, one, "work") end)
  one.hunger = 30
  world:use("feast", square)
  wait_for(world, 1, function() return is_doing(world, one, "feasting") end)
  wait_for(world, 25, function() return one.hunger < 1 end)
  expect(ai.distance(one, square) < 5, true)
  wait_for(world, 1, function() return is_doing(world, one, "work") end)
end)

test("walled in, a settler idles, and goes on when a way opens", function(world)
  local one, home = hermit(world, "forager"), vector.create(6, 12)
  one.position = home
  for x = -1, 1 do
    for y = -1, 1 do
      world:use("wall", home + vector.create(x, y))
    end
  end
  world:tick(DT, 80)
  expect({ one.position, is_doing(world, one, "idle") }, { home, true })
  world:use("erase", home + vector.create(1, 0))
  wait_for(world, 25, function() return one.position ~= home end)
end)

test("a village keeps going for five minutes, and a save of it goes on in the same way", function(world)
  world:set_config(settler, "stay", 900)
  found(world, 25)
  world:tick(DT, 1100)
  local save = world:save()
  world:tick(DT, 100)
  local hash, report = world:hash(), world:report()
  expect(report.settlers >= 24 and report.departures > 2, true)
  expect(report.talks > 25 and report.made.chairs > 10, true)
  for _, one in world:agents(settler) do
    expect(math.max(one.hunger, one.thirst, one.tiredness) < 100, true)
  end
  world:load(save)
  world:tick(DT, 100)
  expect(world:hash(), hash)
end)
