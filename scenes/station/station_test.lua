local scene = require("./scene")
local people = require("./people")

local V = vector.create

local function start(world, travellers)
  world:set_config(people.gatekeeper, "travellers", travellers)
  world:start(scene)
end

test("travellers reach both floors, and nobody passes the closed gate", function(world)
  start(world, 60)
  local upstairs = 0
  for tenth = 1, 1000 do
    world:tick(0.1)
    for _, agent in if tenth % 10 == 0 then world:agents(people.traveller) else {} do
      upstairs += if agent.position.y > 4.9 then 1 else 0
      if tenth % 400 > 230 then expect(world:area(agent) == "middle gate" and math.abs(agent.position.x - 45) < 0.4, false) end
    end
  end
  expect({ world.memory.trips > 30, upstairs > 500, world.memory.blocked, world.memory.climbs > 0 }, { true, true, 0, true })
end)

test("the tool closes the nearest gate", function(world)
  start(world, 0)
  for _, z in { 20, 45, 70 } do world:use("gate", V(40, 0, z)) end
  expect(world:can_reach(V(5, 0, 5), V(60, 0, 5)), false)
  world:use("gate", V(40, 0, 75))
  expect(world:can_reach(V(5, 0, 5), V(60, 0, 5)), true)
end)

test("nobody starts shut in", function(world)
  start(world, 2000)
  for _, agent in world:agents(people.traveller) do expect(world:can_reach(agent, V(5, 0, 5)), true) end
end)
