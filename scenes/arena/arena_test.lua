local arena = require("./scene")

local DT = 1 / 20

local function places(world)
  local all = {}
  for _, fireball in world:agents("fireball") do
    table.insert(all, fireball.position)
  end
  return all
end

test("the boss goes through its three phases, falls, and comes back", function(world)
  world:start(arena)
  local phases = {}
  for _ = 1, 150 / DT do
    world:tick(DT)
    local phase = world:active(world.memory.boss)[1]
    if phase ~= phases[#phases] then
      table.insert(phases, phase)
    end
    if #phases == 5 then
      break
    end
  end
  expect(phases, { "calm", "angry", "desperate", "beaten", "calm" })
  expect(world:report().wins, 1)
end)

test("a save in the middle of a spiral goes on with the same spiral", function(world)
  world:start(arena)
  world.memory.boss.health = 80
  world:tick(DT, 30)
  expect(world:why(world.memory.boss, "angry"):find("arms = 3, steps = 36", 1, true) ~= nil, true)
  local save = world:save()
  world:tick(DT, 20)
  local first = places(world)
  world:load(save)
  world:tick(DT, 20)
  expect({ #first > 30, places(world) }, { true, first })
end)

test("the hero goes where it is led, and stays there for a while", function(world)
  world:start(arena)
  world:use("steer", vector.create(9, 17))
  world:tick(DT, 3 / DT)
  expect(world.memory.hero.position, vector.create(9, 17))
end)
