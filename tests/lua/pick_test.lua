local space = require("./space")
local support = require("./support")

local V = vector.create
local ROOM = [[
  ............
  ......#.....
  ......#...##
  ......#...#.
  ..........#.
]]

local function picker(pick, memory)
  return ai.brain {
    name = "picker", body = { speed = 4, tags = "picker" }, memory = memory or { spot = vector.zero, threat = V(0, 2), busy = true },
    run = ai.sequence { ai.optional { name = "look", run = ai.sequence { ai.pick(pick), ai.wait(5) } }, ai.wait() },
  }
end

local function cover(fields)
  fields.as, fields.radius, fields.where = "spot", fields.radius or 9, fields.where or "not line_of_sight(place, threat)"
  fields.considerations = fields.considerations or { { input = "path_length(position, place)", range = { 20, 0 } } }
  return picker(fields)
end

test("it takes the hidden point that is nearest by path, as a search by hand does", function(world)
  space.map(world, ROOM, 8)
  local agent = world:spawn(cover {}, { position = V(4, 1) })
  world:tick(0.1)
  local least = math.huge
  for x = 0, 11 do
    for y = 0, 4 do
      if not world:line_of_sight(V(x, y), agent.threat) then least = math.min(least, world:path_length(agent, V(x, y))) end
    end
  end
  expect({ world:line_of_sight(agent.spot, agent.threat), world:path_length(agent, agent.spot) }, { false, least })
end)

test("functions give what expressions give", function(world)
  space.map(world, ROOM, 8)
  local plain = world:spawn(cover {}, { position = V(4, 1) })
  local scripted = world:spawn(ai.brain { name = "scripted", extends = cover {
    where = function(self, place) return not self:line_of_sight(place, self.threat) end,
    considerations = { { input = function(self, place) return self:path_length(place) end, range = { 20, 0 } } },
  } }, { position = V(4, 1) })
  world:tick(0.1)
  expect(scripted.spot, plain.spot)
end)

test("a point that cannot be reached is no candidate, and a ring leaves out its middle", function(world)
  space.map(world, ROOM)
  local agent = world:spawn(picker { as = "spot", around = V(11, 4), inner = 1, radius = 2 })
  world:tick(0.1)
  expect(agent.spot, V(9, 4))
end)

test("with nothing to pick it interrupts nothing, says so, and takes over when there is", function(world)
  space.open(world, 9, 3)
  local agent = support.spawn(world, { position = V(4, 1), spot = vector.zero }, ai.selector {
    { name = "hide", start = true, run = ai.sequence {
      ai.pick { as = "spot", radius = 3, where = "not line_of_sight(place, vector.create(0, 1))" }, ai.wait() } },
    support.busy("work"),
  })
  world:tick(0.1, 50)
  expect({ world:log(), world:why(agent, "hide"):find("where", 1, true) ~= nil }, { { "+work" }, true })
  world:set_wall(V(5, 1))
  world:tick(0.1, 6)
  expect({ world:active(agent), agent.spot }, { { "hide" }, V(6, 1) })
end)

test("a reserved place is free again when the behaviour around the pick exits", function(world)
  space.open(world, 9, 1)
  local brain = picker { as = "spot", around = V(4, 0), radius = 4, reserve = 2.5 }
  local first, second = world:spawn(brain, { position = V(4, 0) }), world:spawn(brain, { position = V(5, 0) })
  world:tick(0.1)
  expect({ first.spot, second.spot }, { V(4, 0), V(7, 0) })
  world:tick(1, 6)
  local third = world:spawn(brain, { position = V(4, 0) })
  world:tick(0.1)
  expect(third.spot, V(4, 0))
end)

test("top draws among just so many", function(world)
  local brain = picker({ as = "n", among = "list", top = 3, considerations = { { input = "place", range = { 0, 9 } } } },
    { n = 0, list = { 4, 9, 1, 7, 8, 2 } })
  for _ = 1, 40 do world:spawn(brain) end
  world:tick(0.1)
  local drawn = {}
  for _, agent in world:agents(brain) do drawn[agent.n] = true end
  expect(drawn, { [7] = true, [8] = true, [9] = true })
end)

test("it chooses among other bodies, by an influence", function(world)
  local wolf = ai.brain { name = "wolf", body = { influence = { danger = { radius = 5 } } } }
  world:spawn(wolf, { position = V(2, 0) })
  world:spawn(space.food, { position = V(1, 0) })
  local safe = world:spawn(space.food, { position = V(6, 0) })
  local agent = world:spawn(picker({ as = "meal", tags = "food", considerations = { { input = 'influence("danger", place)', range = { 1, 0 } } } },
    { meal = ai.agent }))
  world:tick(0.1)
  expect(agent.meal, safe)
end)

test("influences add up, follow their curves and their bodies, and may be negative", function(world)
  local fire = ai.brain { name = "fire", memory = { heat = 4 },
    body = { influence = { warmth = { radius = 4, strength = "heat", curve = ai.curve.quadratic {} } } } }
  local flame = world:spawn(fire)
  world:spawn(ai.brain { name = "ice", body = { influence = { warmth = { radius = 2, strength = -1 } } } }, { position = V(3, 0) })
  expect({ world:influence("warmth", V(2, 0)), world:influence("warmth", V(9, 0)) }, { 0.5, 0 })
  flame.position, flame.heat = V(2, 0), 2
  expect(world:influence("warmth", V(2, 0)), 1.5)
end)

test("a query too large for one tick goes on in the next, also after a save", function(world)
  space.open(world, 420, 420, 8)
  local agent = world:spawn(picker { as = "spot", around = V(210, 210), radius = 200,
    considerations = { { input = "place.x", range = { 0, 420 } } } })
  world:tick(0.1)
  expect(world:why(agent, "look"):find("pick_work_per_tick", 1, true) ~= nil, true)
  world:load(world:save())
  world:tick(0.1, 6)
  expect(agent.spot, V(410, 210))
end)

test("on a mesh it finds cover behind a pillar", function(world)
  local vertices, faces = {}, {}
  for x = 0, 8, 4 do
    for z = 0, 8, 4 do
      if x == 4 and z == 4 then continue end
      for _, corner in { V(0, 0, 0), V(0, 0, 4), V(4, 0, 4), V(4, 0, 0) } do table.insert(vertices, V(x, 0, z) + corner) end
      table.insert(faces, { #vertices - 3, #vertices - 2, #vertices - 1, #vertices })
    end
  end
  world:set_grid(ai.navmesh { vertices = vertices, faces = faces, baked = true })
  local agent = world:spawn(cover {}, { position = V(2, 0, 2), threat = V(1, 0, 6) })
  world:tick(0.1)
  expect({ world:line_of_sight(agent.spot, agent.threat), world:can_reach(agent, agent.spot), agent.spot.y }, { false, true, 0 })
end)

test("mistakes are refused when the brain loads", function()
  support.raises("needs candidates", picker, { as = "spot" })
  support.raises("more than `radius`", picker, { as = "spot", radius = 1, inner = 2 })
  support.raises("no meaning beside `among`", picker, { as = "spot", among = "threat", radius = 1 })
  support.raises("spacing", picker, { as = "spot", radius = 1e6 })
end)
