local V = vector.create

local function kind(name, body, within)
  body.speed, body.radius, body.tags = body.speed or 2, body.radius or 0.3, "walker"
  return ai.brain {
    name = name,
    body = body,
    memory = { goal = vector.zero, there = false, why = "" },
    on = { stuck = function(self, why) self.why = why end },
    run = ai.sequence { ai.optional(ai.move_to("goal", { within = within })), ai.set("there = true"), ai.wait() },
  }
end

local walker, exact = kind("walker", {}, 0.4), kind("exact", {})
local idler = ai.brain { name = "idler", body = { speed = 2, radius = 0.3, tags = "walker" } }
local post = ai.brain { name = "post", body = { radius = 0.3, tags = "walker" } }

local function expect_apart(world, agents)
  for _, agent in agents do
    local at = agent.position
    expect(world:nearest(agent, 0.59), nil)
    for _, side in { V(0.29, 0), V(-0.29, 0), V(0, 0.29), V(0, -0.29) } do
      expect(world:is_wall(at + side), false)
    end
  end
end

-- Ticks until all have arrived, none of them overlapping, in a wall or stuck.
local function all_arrive(world, brain, seconds, rate)
  local agents = world:agents(brain)
  for tenth = 1, seconds * 10 do
    world:tick(1 / (rate or 30), (rate or 30) / 10)
    if tenth % 3 == 0 then expect_apart(world, agents) end
    local left = 0
    for _, agent in agents do
      expect(agent.why, "")
      left += if agent.there then 0 else 1
    end
    if left == 0 then return end
  end
  error(`some were still on their way after {seconds} s`)
end

local function expect_at_rest(world, agents)
  for _, agent in agents do expect(agent.velocity, vector.zero) end
end

-- Two rooms, joined by a passage of this width and length.
local function rooms(world, width, length)
  world:set_grid(ai.grid { width = 40 + length, height = 21 })
  for x = 20, 19 + length do
    for y = 0, 20 do world:set_wall(V(x, y), y < 10 or y >= 10 + width) end
  end
end

local function swap_sides(world, count, length)
  for i = 0, count - 1 do
    local left, right = V(14 - i // 7 * 1.5, 6 + i % 7 * 1.5), V(25 + length + i // 7 * 1.5, 6 + i % 7 * 1.5)
    world:spawn(walker, { position = left, goal = right + V(4, 0) })
    world:spawn(walker, { position = right, goal = left - V(4, 0) })
  end
end

for _, rate in { 10, 30, 60 } do
  test(`an exactly symmetric meeting ends, at {rate} Hz`, function(world)
    world:set_grid(ai.grid { width = 11, height = 11 })
    for _, out in { V(5, 0), V(-5, 0), V(0, 5), V(0, -5) } do
      world:spawn(walker, { position = V(5, 5) + out, goal = V(5, 5) - out })
    end
    all_arrive(world, walker, 8, rate)
  end)

  test(`two crowds get through one door, at {rate} Hz`, function(world)
    rooms(world, 2, 1)
    swap_sides(world, 28, 1)
    all_arrive(world, walker, 60, rate)
  end)

  test(`two crowds get through a corridor with room for one, at {rate} Hz`, function(world)
    rooms(world, 1, 6)
    swap_sides(world, 7, 6)
    all_arrive(world, walker, 60, rate)
  end)

  test(`a crowd gets through a door with room for one, at {rate} Hz`, function(world)
    rooms(world, 1, 1)
    for i = 0, 39 do
      world:spawn(walker, { position = V(12 + i // 8, 6 + i % 8), goal = V(28 + i // 8 * 2, 2 + i % 8 * 2) })
    end
    all_arrive(world, walker, 60, rate)
  end)

  test(`many with one goal settle round it and keep still, at {rate} Hz`, function(world)
    world:set_grid(ai.grid { width = 40, height = 30 })
    for i = 0, 59 do world:spawn(exact, { position = V(i // 10, 10 + i % 10), goal = V(25, 15) }) end
    all_arrive(world, exact, 30, rate)
    world:tick(0.1, 20)
    expect_at_rest(world, world:agents(exact))
    expect({ #world:nearby(V(25, 15), 4) >= 50, #world:nearby(V(25, 15), 5.5) }, { true, 60 })
  end)

  test(`bodies that start on one spot part and come to rest, at {rate} Hz`, function(world)
    world:set_grid(ai.grid { width = 20, height = 20 })
    for _ = 1, 50 do world:spawn(idler, { position = V(1, 1) }) end
    world:tick(1 / rate, 10 * rate)
    expect_apart(world, world:agents(idler))
    expect_at_rest(world, world:agents(idler))
  end)
end

test("walkers that start on one spot all arrive", function(world)
  world:set_grid(ai.grid { width = 30, height = 20 })
  for i = 0, 29 do world:spawn(walker, { position = V(3, 10), goal = V(20 + i // 10 * 2, i % 10 * 2) }) end
  world:tick(1 / 30, 90)
  all_arrive(world, walker, 20)
end)

test("it walks a straight line at any angle, and stops exactly on its goal", function(world)
  world:set_grid(ai.grid { width = 200, height = 80, moves = 4 })
  local one, goal = world:spawn(exact, { goal = V(190.25, 71) }), V(190.25, 71)
  world:tick(0.1, 500)
  expect(vector.magnitude(one.velocity - vector.normalize(goal) * 2) < 0.01, true)
  world:tick(0.1, 520)
  expect({ one.there, one.position, one.velocity }, { true, goal, vector.zero })
end)

test("a goal against a wall is reached as nearly as the body fits", function(world)
  world:set_grid(ai.grid { width = 5, height = 1 })
  local one = world:spawn(exact, { goal = V(4.45, 0.4) })
  all_arrive(world, exact, 3)
  expect(ai.distance(one, V(4.2, 0.2)) < 0.01, true)
end)

test("it gathers speed and brakes as its acceleration allows", function(world)
  world:set_grid(ai.grid { width = 20, height = 1 })
  local heavy = kind("heavy", { speed = 4, acceleration = 2 })
  local one, before, fastest = world:spawn(heavy, { goal = V(19, 0) }), 0, 0
  for _ = 1, 420 do
    world:tick(1 / 60)
    expect(math.abs(one.velocity.x - before) < if one.position.x < 18.9 then 0.04 else 0.3, true)
    before, fastest = one.velocity.x, math.max(fastest, one.velocity.x)
  end
  expect({ fastest, one.position }, { 4, V(19, 0) })
end)

test("an idle body makes room, even in a corridor with walkers at both ends", function(world)
  rooms(world, 1, 6)
  local lazy = world:spawn(idler, { position = V(22.5, 10) })
  world:spawn(walker, { position = V(17, 10), goal = V(35, 10) })
  world:spawn(walker, { position = V(28, 10), goal = V(10, 10) })
  all_arrive(world, walker, 25)
  expect(ai.distance(lazy, V(22.5, 10)) < 7, true)
end)

test("a walker gets through a tight idle crowd", function(world)
  world:set_grid(ai.grid { width = 30, height = 5 })
  for i = 0, 55 do world:spawn(idler, { position = V(10 + i // 7 * 0.7, -0.1 + i % 7 * 0.7) }) end
  world:spawn(walker, { position = V(0, 2), goal = V(29, 2) })
  all_arrive(world, walker, 25)
  expect_at_rest(world, world:agents(idler))
end)

test("bodies that only touch stay where they were put", function(world)
  world:set_grid(ai.grid { width = 3, height = 1 })
  local round = ai.brain { name = "round", body = { speed = 1, radius = 0.5 } }
  for x = 0, 2 do world:spawn(round, { position = V(x, 0) }) end
  world:tick(0.1, 10)
  for x, one in world:agents(round) do expect(one.position, V(x - 1, 0)) end
end)

test("the higher priority goes first", function(world)
  rooms(world, 1, 6)
  local king = world:spawn(kind("king", { priority = 1 }), { position = V(19, 10), goal = V(45, 10) })
  world:spawn(walker, { position = V(22, 10), goal = V(17, 10) })
  world:tick(1 / 30, 150)
  expect(king.position.x > 26, true)
  all_arrive(world, walker, 10)
end)

test("those between two of higher priority do not hold both up", function(world)
  world:set_grid(ai.grid { width = 30, height = 5 })
  for x = 10, 19 do for y = 0, 4 do world:set_wall(V(x, y), y ~= 2) end end
  local king = kind("king", { priority = 1 })
  for _, x in { 11, 18 } do world:spawn(king, { position = V(x, 2), goal = V(if x < 15 then 28 else 0, 2) }) end
  for _, x in { 13, 16 } do world:spawn(walker, { position = V(x, 2), goal = V(if x < 15 then 27 else 2, 0) }) end
  all_arrive(world, king, 40)
  all_arrive(world, walker, 20)
end)

test("a chaser is blocked though its prey moves", function(world)
  world:set_grid(ai.grid { width = 20, height = 7 })
  for y = 0, 6 do world:set_wall(V(7, y), y ~= 3) end
  world:spawn(post, { position = V(7, 3) })
  local prey = world:spawn(ai.brain { name = "prey", body = { speed = 2 }, run = ai.wander { radius = 3 } }, { position = V(14, 3) })
  local hunter = ai.brain { name = "hunter", extends = walker, memory = { prey = ai.agent }, run = ai.move_to("prey") }
  local one = world:spawn(hunter, { position = V(1, 2), prey = prey })
  world:tick(0.1, 400)
  expect(one.why, "blocked")
end)

test("one that is blocked is told so, and goes round where it can", function(world)
  rooms(world, 1, 6)
  world:spawn(post, { position = V(22, 10) })
  local one = world:spawn(walker, { position = V(19, 10), goal = V(30, 10) })
  for i = -3, 3 do world:spawn(post, { position = V(8, 10 + i * 0.7) }) end
  local other = world:spawn(walker, { position = V(5, 10.3), goal = V(12, 10.3) })
  world:tick(1 / 30, 150)
  expect(one.why, "")
  world:tick(1 / 30, 90)
  expect({ one.why, other.why, other.there }, { "blocked", "", true })
end)

for _, rate in { 10, 30, 60 } do
  test(`a queue at a door that a player blocks gives up with its head, at {rate} Hz`, function(world)
    world:set_grid(ai.grid { width = 15, height = 7 })
    for y = 0, 6 do world:set_wall(V(7, y), y ~= 3) end
    world:spawn(ai.brain { name = "player", body = { radius = 0.4 } }, { position = V(7, 3) })
    local first = world:spawn(walker, { position = V(1, 3), goal = V(13, 3) })
    world:tick(1 / rate, 15 * rate)
    expect(first.why, "blocked")
    world:remove(first)
    for i = 0, 19 do world:spawn(walker, { position = V(i % 4, i // 4), goal = V(10 + i % 4, i // 4) }) end
    world:tick(1 / rate, 45 * rate)
    for _, agent in world:agents(walker) do expect(agent.why, "blocked") end
  end)
end

test("a crowd that wedges itself between posts and a door works loose", function(world)
  world:set_grid(ai.grid { width = 30, height = 15 })
  for y = 0, 14 do world:set_wall(V(15, y), y ~= 7) end
  local pillar = ai.brain { name = "pillar", body = { radius = 0.4 } }
  for _, at in { V(14, 6), V(13, 8) } do world:spawn(pillar, { position = at }) end
  for i = 0, 79 do
    world:spawn(walker, { position = V(3 + i % 8 + (i * 1.854) % 0.3, 2 + i // 8), goal = V(20 + i % 8, 2 + i // 8) })
  end
  world:tick(1 / 30, 60 * 30)
  for _, agent in world:agents(walker) do expect({ agent.why, agent.there }, { "", true }) end
end)

test("one that has backed out of a long corridor is not blocked on its way in again", function(world)
  world:set_grid(ai.grid { width = 45, height = 5 })
  for x = 5, 39 do for y = 0, 4 do world:set_wall(V(x, y), y ~= 2) end end
  world:spawn(walker, { position = V(1, 2), goal = V(43, 2) })
  world:spawn(walker, { position = V(43, 2), goal = V(1, 2) })
  all_arrive(world, walker, 60, 60)
end)

test("a body that the game moves has a velocity, is never pushed, and pushes others", function(world)
  world:set_grid(ai.grid { width = 12, height = 3 })
  local player, lazy = world:spawn(post, { position = V(0, 1) }), world:spawn(idler, { position = V(4, 1) })
  for tick = 1, 240 do
    player.position = V(tick / 32, 1)
    world:tick(1 / 32)
    expect({ player.position, player.velocity }, { V(tick / 32, 1), if tick > 1 then V(1, 0) else vector.zero })
    expect(ai.distance(player, lazy) > 0.55, true)
  end
  world:tick(1 / 32)
  expect(player.velocity, vector.zero)
end)

test("nothing pushes a body into a wall", function(world)
  world:set_grid(ai.grid { text = "....#." })
  local player, lazy = world:spawn(post), world:spawn(idler, { position = V(2, 0) })
  for tick = 1, 110 do
    player.position = V(tick / 30, 0)
    world:tick(1 / 30)
    expect(lazy.position.x < 3.21, true)
  end
end)

test("a wall that is built on or against a resting body moves it away", function(world)
  world:set_grid(ai.grid { width = 9, height = 1 })
  local under, beside = world:spawn(idler, { position = V(1.2, 0) }), world:spawn(idler, { position = V(6.4, 0) })
  world:tick(0.1, 5)
  world:set_wall(V(1, 0))
  world:set_wall(V(7, 0))
  world:tick(0.1, 20)
  expect_apart(world, { under, beside })
  expect_at_rest(world, { under, beside })
end)

test("a wall across its straight line is noticed at once", function(world)
  world:set_grid(ai.grid { width = 41, height = 21 })
  local one = world:spawn(walker, { goal = V(40, 20) })
  world:tick(0.1, 5)
  for y = 3, 20 do world:set_wall(V(20, y)) end
  world:tick(0.1)
  expect(world:path(one, 1)[1].y < 4, true)
  all_arrive(world, walker, 24)
end)

for _, case in { { 0.5, 1 }, { 0.7, 2 }, { 1, 2 }, { 1.4, 3 } } do
  test(`a radius of {case[1]} takes a gap of {case[2]} and no narrower one`, function(world)
    world:set_grid(ai.grid { width = 21, height = 21 })
    for y = 0, 20 do world:set_wall(V(10, y), y < 2 or y >= 1 + case[2]) end
    local wide = kind(`wide{case[1] * 10}`, { radius = case[1] })
    local first = world:spawn(wide, { position = V(3, 3), goal = V(20, 0) })
    world:tick(0.1, 3)
    expect(first.why, "unreachable")
    for y = 14, 13 + case[2] do world:set_wall(V(10, y), false) end
    local second = world:spawn(wide, { position = V(3, 7), goal = V(20, 0) })
    world:tick(1 / 30, 500)
    expect({ second.there, second.why, ai.distance(second, V(20, 0)) < case[1] * 1.5 }, { true, "", true })
  end)
end

test("a walk to another body ends on touching it", function(world)
  world:set_grid(ai.grid { width = 10, height = 5 })
  local friend = world:spawn(idler, { position = V(8, 3) })
  local visitor = ai.brain { name = "visitor", body = { speed = 2, radius = 0.3 }, memory = { met = false },
    run = ai.sequence { ai.seek { tags = "walker" }, ai.set("met = true"), ai.wait() } }
  local one = world:spawn(visitor)
  world:tick(1 / 30, 135)
  expect({ one.met, friend.position, ai.distance(one, friend) < 0.7 }, { true, V(8, 3), true })
end)

test("a straight line does not cut through what the path avoids, and cost can slow a body", function(world)
  world:set_grid(ai.grid { text = ".......\n.99999.\n.99999." })
  local one = world:spawn(walker, { position = V(0, 2), goal = V(6, 2) })
  for _ = 1, 150 do
    world:tick(1 / 30)
    expect(world:cost(one.position), 1)
  end
  expect(one.there, true)

  world:set_grid(ai.grid { text = "4444444444" })
  local wader = ai.brain { name = "wader", body = { speed = 2, slowed_by_cost = true }, run = ai.move_to(V(9, 0)) }
  local other = world:spawn(wader)
  world:tick(0.125, 16)
  expect(other.position, V(1, 0))
end)

test("a long tick passes through nothing", function(world)
  rooms(world, 1, 1)
  swap_sides(world, 3, 1)
  world:tick(2, 20)
  expect_apart(world, world:agents(walker))
  for _, one in world:agents(walker) do expect({ one.there, one.why }, { true, "" }) end
end)
