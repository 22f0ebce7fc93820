local space = require("./space")

local V = vector.create

-- Each piece is a level rectangle at a height, a ramp up along x, or with `top` a solid box.
local function level(pieces, options)
  local vertices, faces = {}, {}
  local function face(name, ...)
    local corners = { name = name }
    for _, vertex in { ... } do
      table.insert(vertices, vertex)
      table.insert(corners, #vertices)
    end
    table.insert(faces, corners)
  end
  for _, piece in pieces do
    local x0, z0, x1, z1 = table.unpack(piece)
    local low = piece.top or piece.y or 0
    local high = piece.up_to or low
    local corners = { V(x0, low, z0), V(x1, high, z0), V(x1, high, z1), V(x0, low, z1) }
    face(piece.name, table.unpack(corners))
    for index, a in if piece.top then corners else {} do
      local b = corners[index % 4 + 1]
      face(nil, a, b, V(b.x, 0, b.z), V(a.x, 0, a.z))
    end
  end
  options = table.clone(options or {})
  options.vertices, options.faces, options.radius = vertices, faces, options.radius or 0.3
  return ai.navmesh(options)
end

-- The upper floor lies over the far end of the lower one, and the ramp is the only way up.
local HOUSE = { { 0, 0, 30, 12 }, { 10, 0, 20, 3, up_to = 4 }, { 20, 0, 30, 12, y = 4 } }
local house = level(HOUSE)

-- A wall across the yard, with a door of 1.2 at z = 3 and one of 3 at z = 17.5.
local YARD = { { 0, 0, 21, 20 }, { 10, 0, 11, 2.4, top = 3 }, { 10, 3.6, 11, 16, top = 3 }, { 10, 19, 11, 20, top = 3 } }
local yard = level(YARD, { areas = { door = { box = { V(10, 0, 2), V(11, 2, 4) } }, arch = { box = { V(10, 0, 15), V(11, 2, 20) }, see_through = true } } })

local function expect_near(a, b, most)
  expect(if ai.distance(a, b) <= (most or 0.01) then b else a, b)
end

for kind, body in { point = { speed = 4 }, disc = { speed = 4, radius = 0.3 } } do
  local function walker(run, more)
    local own = table.clone(body)
    for key, value in more or {} do own[key] = value end
    return ai.brain {
      name = "walker",
      body = own,
      memory = { goal = vector.zero, target = ai.agent, ended = "", why = "" },
      on = { stuck = function(self, why) self.why = why end },
      run = ai.sequence { ai.optional { run = run, on_exit = function(self, reason) self.ended = reason end }, ai.wait() },
    }
  end
  local goer = walker(ai.move_to("goal"))

  -- Gives the seconds that it took, and the furthest that it was along z.
  local function finish(world, agent, rate)
    local began, furthest, dt = world:time(), 0, 1 / (rate or 20)
    while agent.ended == "" do
      local before = agent.position
      world:tick(dt)
      local step = agent.position - before
      expect(math.sqrt(step.x ^ 2 + step.z ^ 2) <= 4 * dt + 0.01 and world:time() < began + 60, true)
      furthest = math.max(furthest, agent.position.z)
    end
    return world:time() - began, furthest
  end

  for _, rate in { 1, 20, 60 } do
    test(`a {kind} walks up to the floor above it, at {rate} Hz`, function(world)
      world:set_grid(house)
      local agent = world:spawn(goer, { position = V(25, 0, 8), goal = V(25, 4, 8) })
      local seconds = finish(world, agent, rate)
      expect({ agent.ended, agent.position, seconds > 7 and seconds < 11 }, { "success", V(25, 4, 8), true })
    end)
  end

  test(`a {kind} keeps to the floor, and comes as near to a wall as it fits`, function(world)
    world:set_grid(house)
    local agent = world:spawn(goer, { position = V(0.1, 0.5, 1.5), goal = V(29.95, 5, 1.5) })
    world:tick(0.1, 38)
    expect(math.abs(agent.position.y - (agent.position.x - 10) * 0.4) < 0.15, true)
    finish(world, agent)
    expect(agent.ended, "success")
    expect_near(agent.position, V(29.6, 4, 1.5), 0.2)
  end)

  test(`a {kind} goes round when a door closes, and gives up when both have`, function(world)
    world:set_grid(yard)
    local agent = world:spawn(goer, { position = V(2, 0, 3), goal = V(19, 0, 3) })
    world:tick(0.1, 15)
    world:set_area("door", { open = false })
    local _, furthest = finish(world, agent)
    expect({ agent.position, furthest > 16 }, { V(19, 0, 3), true })
    local late = world:spawn(goer, { position = V(2, 0, 3), goal = V(19, 0, 5) })
    world:tick(0.1, 5)
    world:set_area("arch", { open = false })
    finish(world, late)
    expect(late.why, "unreachable")
  end)

  test(`a {kind} keeps its radius from a closed area, and takes no narrow gap beside one`, function(world)
    local pieces = { { 0, 0, 20, 8 }, { 0, 8, 9, 10 }, { 9, 8, 11, 10, name = "pit" }, { 11, 8, 20, 10 }, { 0, 10, 20, 14 } }
    local areas = { pit = { open = false }, gate = { box = { V(9.9, -1, 0), V(10.1, 2, 7.6) }, open = false } }
    world:set_grid(level(pieces, { areas = areas }))
    local agent, near = world:spawn(goer, { position = V(2, 0, 7.8), goal = V(18, 0, 7.8) }), V(9.8, 0, 3)
    local visitor = world:spawn(goer, { position = V(2, 0, 3), goal = near })
    while agent.ended == "" do
      world:tick(0.05)
      local x, z = agent.position.x, agent.position.z
      expect(math.sqrt(math.max(9 - x, x - 11, 0) ^ 2 + math.max(8 - z, z - 10, 0) ^ 2) > 0.29, true)
    end
    expect({ agent.ended, visitor.ended, world:is_wall(near), world:is_wall(V(10, 0, 3)) }, { "success", "success", false, true })
    expect_near(visitor.position, V(9.6, 0, 3))
  end)

  test(`a {kind} that a closing area catches steps out, and can go back`, function(world)
    world:set_grid(level({ { 0, 0, 30, 20 } }, { areas = { gate = { box = { V(15, -1, -1), V(16, 3, 21) } } } }))
    local agent = world:spawn(walker(ai.sequence { ai.optional(ai.move_to(V(25, 0, 9))), ai.move_to(V(2, 0, 9)) }), { position = V(12, 0, 9) })
    world:tick(0.1, 8)
    world:set_area("gate", { open = false })
    world:tick(0.1, 8)
    expect({ world:is_wall(agent), world:can_reach(agent, V(2, 0, 9)) }, { false, true })
    finish(world, agent)
    expect(agent.position, V(2, 0, 9))
  end)

  test(`a {kind} walks up to a goal inside a solid that is as large as a room`, function(world)
    world:set_grid(level({ { 0, 0, 30, 20 }, { 10, 8, 14, 12, top = 3 } }))
    local agent = world:spawn(walker(ai.move_to(V(10.8, 0, 10), { within = 2 })), { position = V(2, 0, 10) })
    finish(world, agent)
    expect(agent.ended, "success")
  end)

  test(`a {kind} waits its turn at a slow link`, function(world)
    local links = { { name = "ladder", from = V(9, 0, 5), to = V(14, 4, 5) } }
    world:set_grid(level({ { 0, 0, 10, 10 }, { 13, 0, 23, 10, y = 4 } }, { links = links }))
    local climber = walker(ai.move_to("goal"), { links = { ladder = ai.wait(8) } })
    for z = 1, 6 do world:spawn(climber, { position = V(2, 0, z), goal = V(20, 4, z) }) end
    world:tick(0.1, 650)
    for _, agent in world:agents(climber) do expect(agent.ended, "success") end
  end)

  test(`a {kind} takes a link that ends right beside a closed area`, function(world)
    local areas = { fence = { box = { V(10, -1, 0), V(11, 2, 6) }, open = false } }
    world:set_grid(level({ { 0, 0, 20, 6 } }, { areas = areas, links = { { from = V(9.9, 0, 3), to = V(11.1, 0, 3) } } }))
    local agent = world:spawn(goer, { position = V(2, 0, 3), goal = V(18, 0, 3) })
    finish(world, agent)
    expect(agent.position, V(18, 0, 3))
  end)

  test(`a {kind} avoids a dear area, and takes a door that opens`, function(world)
    world:set_grid(yard)
    world:set_area("door", { cost = 100 })
    local agent = world:spawn(goer, { position = V(2, 0, 3), goal = V(19, 0, 3) })
    world:tick(0.1, 10)
    expect(agent.position.z > 5, true)
    world:set_area("door", { cost = 1 })
    expect(select(2, finish(world, agent)) < 8, true)
  end)

  test(`a {kind} seeks what is nearest by path, not what is overhead`, function(world)
    world:set_grid(house)
    world:spawn(space.food, { position = V(25, 4, 8) })
    local level_with_it = world:spawn(space.food, { position = V(5, 0, 8) })
    local agent = world:spawn(walker(ai.seek { tags = "food", as = "target" }), { position = V(25, 0, 8) })
    finish(world, agent)
    expect(agent.target, level_with_it)
    expect_near(agent.position, V(5, 0, 8))
  end)

  test(`a {kind} comes within reach of a thing in a wall`, function(world)
    world:set_grid(yard)
    local agent = world:spawn(walker(ai.move_to("goal", { within = 1.5 })), { position = V(2, 0, 9), goal = V(10.4, 0, 9) })
    finish(world, agent)
    expect({ agent.ended, agent.position.x > 8.8 }, { "success", true })
  end)

  test(`a {kind} follows up a ramp, flees through a door, and wanders on its floor`, function(world)
    world:set_grid(house)
    local leader = world:spawn(goer, { position = V(6, 0, 1.5), goal = V(27, 4, 9) })
    local follower = world:spawn(walker(ai.follow("target", { offset = V(-1, 0, 0) })), { position = V(3, 0, 1.5), target = leader })
    local rover = world:spawn(walker(ai.wander { radius = 6 }), { position = V(26, 0, 8) })
    local walked = 0
    for _ = 1, 200 do
      local before = rover.position
      world:tick(0.05)
      walked += ai.distance(before, rover)
      expect(rover.position.y, 0)
    end
    expect({ math.abs(ai.distance(leader, follower) - 1) < 0.1, follower.position.y, walked > 20 }, { true, 4, true })
    world:set_grid(yard)
    local coward = world:spawn(walker(ai.flee("goal", { distance = 17 })), { position = V(8, 0, 10), goal = V(1, 0, 10) })
    finish(world, coward)
    expect({ coward.ended, coward.position.x > 11 }, { "success", true })
  end)

  local islands = level({ { 0, 0, 8, 6 }, { 12, 0, 20, 6, y = 3 } }, { links = {
    { name = "ladder", from = V(7.5, 0, 1), to = V(12.5, 3, 1) },
    { from = V(12.5, 3, 5), to = V(7.5, 0, 5), one_way = true },
  } })

  test(`a {kind} runs its own behaviour at a link, and takes none that it does not know`, function(world)
    world:set_grid(islands)
    local climb = { name = "climb", run = ai.act("climb", { to = ai.value("link_end") }) }
    local climber = world:spawn(walker(ai.move_to("goal"), { links = { ladder = climb } }), { position = V(2, 0, 3), goal = V(18, 3, 3) })
    local dog = world:spawn(goer, { position = V(2, 0, 5), goal = V(18, 3, 3) })
    local jumper = world:spawn(goer, { position = V(18, 3, 1), goal = V(2, 0, 1) })
    expect({ world:can_reach(climber, V(18, 3, 3)), world:can_reach(dog, V(18, 3, 3)) }, { true, false })
    world:tick(0.1, 60)
    local command = world:commands()[1]
    expect({ dog.why, jumper.position, world:active(climber)[1], command.name }, { "unreachable", V(2, 0, 1), "climb", "climb" })
    expect_near(command.args.to, V(12.5, 3, 1), 0.1)
    climber.position = V(10, 2, 1)
    world:tick(0.1, 3)
    expect(climber.position, V(10, 2, 1))
    climber.goal = V(18, 3, 4)
    world:finish(command.ticket)
    finish(world, climber)
    expect({ climber.position, #world:commands() }, { V(18, 3, 4), 0 })
  end)

  test(`a {kind} fails its move if the behaviour at a link fails`, function(world)
    world:set_grid(islands)
    local agent = world:spawn(walker(ai.move_to("goal"), { links = { ladder = ai.check("false") } }), { position = V(2, 0, 3), goal = V(18, 3, 3) })
    finish(world, agent)
    expect({ agent.ended, agent.position.y }, { "failure", 0 })
  end)
end

test("a wide body takes no door that is too narrow for it, on a mesh as on a grid", function(world)
  local ogre = space.walker(ai.move_to("goal"), { speed = 4, radius = 1 })
  world:set_grid(yard)
  local agent, furthest = world:spawn(ogre, { position = V(2, 0, 3), goal = V(19, 0, 3) }), 0
  for _ = 1, 150 do
    world:tick(0.1)
    furthest = math.max(furthest, agent.position.z)
  end
  expect({ agent.position, furthest > 16.9 and furthest < 18.1 }, { V(19, 0, 3), true })
  world:set_area("arch", { open = false })
  expect({ world:can_reach(agent, V(2, 0, 3)), world:can_reach(agent.position, V(2, 0, 3)) }, { false, true })

  world:set_grid(ai.grid { text = "...#...\n.......\n...#..." })
  agent.position = V(1, 1)
  expect({ world:can_reach(agent, V(5, 1)), world:can_reach(agent.position, V(5, 1)) }, { false, true })
end)

test("two crowds pass in a door, and bodies on different floors do not meet", function(world)
  world:set_grid(yard)
  world:set_area("door", { open = false })
  local brain = space.walker(ai.move_to("goal", { within = 0.5 }), { speed = 2, radius = 0.3, tags = "walker" }, {})
  for i = 0, 19 do
    local west, east = V(2 + i // 5, 0, 12 + i % 5), V(19 - i // 5, 0, 12 + i % 5)
    world:spawn(brain, { position = west, goal = east })
    world:spawn(brain, { position = east, goal = west })
  end
  for _ = 1, 150 do
    world:tick(0.1, 3)
    for _, agent in world:agents(brain) do
      expect({ world:nearest(agent, 0.58), world:is_wall(agent) }, { nil, false })
    end
  end
  for _, agent in world:agents(brain) do
    expect(agent.position.x > 10.5, agent.goal.x > 10.5)
    world:remove(agent)
  end

  world:set_grid(house)
  local below, above = world:spawn(brain, { position = V(22, 0, 8), goal = V(28, 0, 8) }), world:spawn(brain, { position = V(28, 4, 8), goal = V(22, 4, 8) })
  for _ = 1, 30 do
    world:tick(0.1)
    expect({ below.position.z, above.position.z }, { 8, 8 })
  end
end)

test("sight is stopped by walls, floors and closed doors, but not by a drop or a low fence", function(world)
  world:set_grid(house)
  expect({ world:line_of_sight(V(25, 0, 8), V(26, 4, 8)), world:line_of_sight(V(5, 0, 8), V(21, 4, 8)) }, { false, true })
  world:set_grid(level { { 0, 0, 20, 8 }, { 9, 0, 10, 8, top = 1 } })
  expect({ world:line_of_sight(V(2, 0, 4), V(18, 0, 4)), world:can_reach(V(2, 0, 4), V(18, 0, 4)) }, { true, false })
  world:set_grid(yard)
  local function sees(z) return world:line_of_sight(V(2, 0, z), V(19, 0, z)) end
  expect({ sees(3), sees(9), sees(17) }, { true, false, true })
  world:set_area("door", { open = false })
  world:set_area("arch", { open = false })
  expect({ sees(3), sees(9), sees(17) }, { false, false, true })
end)

test("senses work with y up", function(world)
  world:set_grid(yard)
  local guard = world:spawn(ai.brain {
    name = "guard",
    memory = { seen = ai.agent, level = 0 },
    body = { sight = { tags = "food", range = 20, angle = 1, as = "seen" }, hearing = { level = "level" } },
  }, { position = V(8, 0, 9), heading = math.pi / 2 })
  world:spawn(space.food, { position = V(8, 0, 7) })
  local ahead = world:spawn(space.food, { position = V(8, 0, 14) })
  world:noise(V(13, 0, 9), 20)
  world:tick(0.1, 2)
  expect({ guard.seen, guard.level, world:bodies_at(V(8.2, 0, 14.2)), ai.cell(V(1.2, 5, 2.7)) }, { ahead, 0.5, { ahead }, V(1, 0, 3) })
end)

test("questions about places", function(world)
  world:set_grid(level({ { 0, 0, 10, 10 }, { 10, 0, 20, 10, name = "mud" }, { 3, 3, 5, 5, top = 1 } }, { areas = { mud = { cost = 4 } } }))
  expect({ world:cost(V(15, 0, 5)), world:area(V(15, 0, 5)), world:cost(V(8, 0, 5)), world:area(V(8, 0, 5)) }, { 4, "mud", 1, nil })
  expect({ world:is_wall(V(8, 0, 5)), world:is_wall(V(40, 0, 5)), world:is_on_grid(V(0.1, 0, 5)) }, { false, true, true })
  expect({ world:locate(V(8, 1, 5)), world:locate(V(40, 0, 5)) }, { V(8, 0, 5), nil })
  local agent = world:spawn(space.walker(ai.move_to("goal")), { position = V(1, 0, 4.5), goal = V(8, 0, 4.5) })
  world:tick(0.1)
  local path = world:path(agent)
  expect({ #path >= 3, path[1].z > 5, path[#path] }, { true, true, V(8, 0, 4.5) })
end)

test("baked polygons join where a corner meets an edge", function(world)
  world:set_grid(level({ { 0, 0, 4, 10 }, { 4, 7, 8, 9 }, { 8, 0, 12, 10 } }, { baked = true }))
  local agent = world:spawn(space.walker(ai.move_to("goal"), { speed = 10 }), { position = V(2, 0, 1), goal = V(10, 0, 1) })
  world:tick(0.1)
  expect(world:path(agent), { V(4, 0, 7), V(8, 0, 7), V(10, 0, 1) })
  expect({ world:line_of_sight(V(2, 0, 1), V(10, 0, 1)), world:line_of_sight(V(2, 0, 8), V(10, 0, 8)) }, { false, true })
end)

test("a grid may have y up", function(world)
  local grid = ai.grid { up = "y", legend = { G = "goal" }, text = ".#.\n..G" }
  world:set_grid(grid)
  local agent = world:spawn(space.walker(ai.move_to("goal")), { position = V(0, 7, 0), goal = grid.spawns[1].cell })
  world:tick(0.1, 40)
  expect({ agent.position, world:is_wall(V(1, 9, 0)) }, { V(2, 7, 1), true })
end)

test("mistakes in a mesh are named", function(world)
  local floor = { { 0, 0, 9, 9 } }
  local function refused(words, ...)
    local succeeded, message = pcall(...)
    expect(if not succeeded and string.find(message, words, 1, true) then words else message, words)
  end
  refused("is z up in it?", level, floor, { up = "z" })
  refused("math.rad(45)", level, floor, { slope = 45 })
  refused("no face has that name", level, floor, { areas = { mud = {} } })
  refused("the area `gate` covers no ground", level, floor, { areas = { gate = { box = { V(20, 0, 0), V(21, 1, 1) } } } })
  refused("link 1 has an end at [40.0, 0.0, 1.0]", level, floor, { links = { { from = V(1, 0, 1), to = V(40, 0, 1) } } })
  refused("did you mean `one_way`", level, floor, { links = { { oneway = true } } })
  refused("too large to bake", level, { { 0, 0, 9000, 9000 } })
  refused("missing.glb: cannot be read", ai.navmesh, { file = "missing.glb" })
  refused("face 1 names a vertex", ai.navmesh, { vertices = { V(0, 0, 0) }, faces = { { 1, 2, 3 } } })
  refused("cannot be in the behaviour for a link", space.walker, ai.move_to("goal"), { links = { jump = ai.move_to("link_end") } })
  world:set_grid(yard)
  refused("it has `arch`, `door`", function() world:set_area("gate", { open = false }) end)
  refused("a mesh has no cells", function() world:set_wall(V(1, 0, 1)) end)
  refused("the other axis up", function() world:set_up("z") end)
end)

test("a body that is wider than the mesh was made for takes a gap that it fits", function(world)
  world:set_grid(level({ { 0, 0, 8, 8 }, { 8, 3, 10, 4.8 }, { 10, 0, 18, 8 } }))
  local run = ai.sequence { ai.move_to(V(14, 0, 4)), ai.wait() }
  local agent = world:spawn(ai.brain { name = "wide", body = { speed = 2, radius = 0.6 }, run = run }, { position = V(4, 0, 4) })
  world:tick(0.1, 60)
  expect(agent.position, V(14, 0, 4))
end)

local stroller = ai.brain {
  name = "stroller",
  body = { speed = 3, radius = 0.3 },
  memory = { goal = vector.zero, there = false },
  run = ai.sequence { ai.move_to("goal"), ai.set("there = true"), ai.wait() },
}

test("a body goes round the very corner of a closed area, and comes up to its very edge", function(world)
  world:set_grid(level({ { 0, 0, 20, 20 } }, { areas = { pit = { box = { V(7.5, -1, 5.6), V(9.8, 2, 7.5) }, open = false } } }))
  local past = world:spawn(stroller, { position = V(7.2, 0, 2.8), goal = V(10.8, 0, 13.5) })
  local up_to = world:spawn(stroller, { position = V(15, 0, 6), goal = V(10.0992, 0, 6) })
  world:tick(0.1, 55)
  expect({ past.there, up_to.there }, { true, true })
end)

test("where areas overlap, a closed one wins, and else the dearest", function(world)
  local gate = { box = { V(10, -1, -1), V(11, 2, 7) }, open = false }
  for _, name in { "bog", "mud" } do
    local mud = { box = { V(8, -1, -1), V(13, 2, 7) }, cost = 3 }
    world:set_grid(level({ { 0, 0, 20, 6 } }, { areas = { gate = gate, [name] = mud } }))
    expect({ world:can_reach(V(2, 0, 3), V(18, 0, 3)), world:area(V(10.5, 0, 3)) }, { false, "gate" })
    expect_near(world:locate(V(9.9, 0, 3)), V(9.7, 0, 3))
    world:set_area("gate", { open = true })
    expect({ world:can_reach(V(2, 0, 3), V(18, 0, 3)), world:cost(V(10.5, 0, 3)) }, { true, 3 })
  end
end)
