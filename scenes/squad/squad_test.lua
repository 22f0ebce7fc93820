local player = require("./player")
local scene = require("./scene")
local soldier = require("./soldier")

local V = vector.create

local function start(world)
  world:set_config(player, "accuracy", 0)
  world:start(scene)
  world:tick(0.1)
  return world:agents(soldier)
end

local function doing(world, name)
  local found = {}
  for _, agent in world:agents(soldier) do
    if table.find(world:active(agent), name) then table.insert(found, agent) end
  end
  return found
end

local function put_player(world, place)
  world.memory.player.position, world.memory.player.goal = place, place
end

test("three keep with the leader, and the next in rank takes over", function(world)
  local squad = start(world)
  world:tick(0.1, 50)
  expect({ doing(world, "lead"), #world:slot_holders(squad[1], "wing") }, { { squad[1] }, 3 })
  for _, agent in squad do expect(ai.distance(agent, squad[1]) < 4.5, true) end
  world:remove(squad[1])
  world:tick(0.1, 30)
  expect({ doing(world, "lead"), #world:slot_holders(squad[2], "wing") }, { { squad[2] }, 2 })
end)

test("they fire two at a time and in turn, and the others hide", function(world)
  local squad = start(world)
  put_player(world, V(4, 4))
  local has_fired, hidden, calls = {}, 0, {}
  for _ = 1, 300 do
    world:tick(0.1)
    expect(#doing(world, "attack") <= 2, true)
    for _, agent in doing(world, "fire") do has_fired[agent] = true end
    for _, agent in doing(world, "hide") do hidden += if world:line_of_sight(agent, world.memory.player) then 0 else 1 end
    for _, agent in squad do calls[agent.saying] = true end
  end
  for _, agent in squad do expect(has_fired[agent], true) end
  expect({ hidden > 100, calls["Contact!"], calls["Flanking!"] }, { true, true, true })
end)

test("they search where they last saw the player, and then form up again", function(world)
  start(world)
  put_player(world, V(4, 4))
  world:tick(0.1, 20)
  put_player(world, V(29, 0))
  world:tick(0.1, 120)
  expect(#doing(world, "search"), 4)
  for _, agent in world:agents(soldier) do expect(ai.distance(agent.spot, V(4, 4)) <= 6, true) end
  world:tick(0.1, 120)
  expect({ #doing(world, "lead"), #doing(world, "follow") }, { 1, 3 })
end)
