local V = vector.create

local walker = ai.brain {
  name = "walker",
  body = { speed = 2, radius = 0.3 },
  memory = { goal = vector.zero },
  run = ai.sequence { ai.move_to("goal"), ai.wait() },
}

for _, radius in { 0, 0.3 } do
  local sort, made = if radius > 0 then "with a radius" else "without a radius", 0
  local function once(leaf, speed)
    made += 1
    return ai.brain {
      name = `mover{made}_{radius * 10}`,
      body = { speed = speed or 3, radius = if radius > 0 then radius else nil },
      memory = { other = ai.agent, ended = "" },
      run = ai.sequence {
        ai.selector { ai.sequence { leaf, ai.set('ended = "well"') }, ai.set('ended = "badly"') },
        ai.wait(),
      },
    }
  end
  local wing, tail = once(ai.follow("other", { offset = V(-1, 1) })), once(ai.follow("other", { within = 2 }))
  local hare, stroller = once(ai.flee("other", { distance = 8 })), once(ai.wander { radius = 4 })
  local chaser, hunter = once(ai.move_to("other", { within = 0.7 }), 2.5), once(ai.move_to("other", { within = 0.7, lead = true }), 2.5)
  local scripted = once(ai.script(function(self) return self:move_to(self.other, { within = 0.7, lead = true }) end), 2.5)

  test(`followers {sort} keep their places in the leader's frame, at an even speed`, function(world)
    world:set_grid(ai.grid { width = 9, height = 40 })
    local leader = world:spawn(walker, { position = V(4, 3), goal = V(4, 30) })
    local one, two = world:spawn(wing, { other = leader }), world:spawn(tail, { other = leader, position = V(4, 0) })
    world:tick(1 / 30, 240)
    for _ = 1, 60 do
      local before = { one.position, two.position }
      world:tick(1 / 30)
      expect(ai.distance(one, leader.position + V(-1, -1)) < 0.2, true)
      expect(math.abs(ai.distance(two, leader) - 2) < 0.2, true)
      expect(math.abs(ai.distance(one, before[1]) * 30 - 2) < 0.05, true)
      expect(math.abs(ai.distance(two, before[2]) * 30 - 2) < 0.05, true)
    end
    world:tick(0.1, 150)
    expect({ one.position, one.ended, two.ended }, { V(3, 29), "", "" })
    world:remove(leader)
    world:tick(0.1, 3)
    expect(one.ended, "badly")
  end)

  test(`a follower {sort} that starts far behind catches up`, function(world)
    world:set_grid(ai.grid { width = 40, height = 9 })
    local leader = world:spawn(once(ai.move_to(V(39, 4)), 2), { position = V(3, 4) })
    local one = world:spawn(wing, { other = leader })
    world:tick(1 / 30, 240)
    expect(ai.distance(one, leader.position + V(-1, 1)) < 0.2, true)
  end)

  test(`a wanderer {sort} does not go the long way round a wall`, function(world)
    world:set_grid(ai.grid { width = 21, height = 41 })
    for y = 1, 40 do world:set_wall(V(12, y)) end
    local one = world:spawn(stroller, { position = V(10, 35) })
    for _ = 1, 400 do
      world:tick(0.1)
      expect(ai.distance(one, V(10, 35)) < 5, true)
    end
  end)

  test(`a follower {sort} comes through a door that has no room for its offset`, function(world)
    world:set_grid(ai.grid { width = 30, height = 9 })
    for x = 10, 14 do for y = 0, 8 do world:set_wall(V(x, y), y ~= 4) end end
    local leader = world:spawn(walker, { position = V(3, 4), goal = V(25, 4) })
    local one = world:spawn(wing, { other = leader })
    world:tick(1 / 30, 480)
    expect({ ai.distance(one, V(24, 5)) < 0.1, one.ended }, { true, "" })
  end)

  test(`one {sort} flees past a dead end that is just far enough`, function(world)
    world:set_grid(ai.grid { text = [[
      ..........#.........
      .####.#####.........
      .####...............
    ]] })
    local one = world:spawn(hare, { position = V(5, 0), other = world:spawn(walker, { position = V(1, 0), goal = V(1, 0) }) })
    world:tick(1 / 30, 120)
    expect({ one.ended, math.round(one.position.y) }, { "well", 2 })
  end)

  test(`one {sort} keeps fleeing from what comes after it, and fails if it is shut in`, function(world)
    world:set_grid(ai.grid { width = 60, height = 5 })
    local fox = world:spawn(walker, { position = V(0, 2), goal = V(59, 2) })
    local one = world:spawn(hare, { position = V(3, 2), other = fox })
    repeat world:tick(1 / 30) until one.ended ~= "" or fox.position.x > 20
    expect({ one.ended, ai.distance(one, fox) > 7.5 }, { "well", true })
    world:set_grid(ai.grid { width = 5, height = 5 })
    fox.position = V(0, 2)
    local shut = world:spawn(hare, { position = V(3, 4), other = fox })
    world:tick(0.1, 3)
    expect(shut.ended, "badly")
  end)

  test(`a wanderer {sort} goes all round where it began, and no further`, function(world)
    world:set_grid(ai.grid { width = 21, height = 21 })
    world:set_wall(V(11, 10))
    local one, quarters = world:spawn(stroller, { position = V(10, 10) }), {}
    for _ = 1, 400 do
      world:tick(0.1)
      expect({ ai.distance(one, V(10, 10)) < 5, world:is_wall(one.position), one.ended }, { true, false, "" })
      quarters[(if one.position.x > 10 then 1 else 2) + (if one.position.y > 10 then 0 else 2)] = true
    end
    expect(quarters, { true, true, true, true })
  end)

  test(`one {sort} that leads its target meets it sooner`, function(world)
    local function ticks_of(brain)
      local prey = world:spawn(walker, { position = V(0, 0), goal = V(99, 0) })
      local one, ticks = world:spawn(brain, { position = V(12, 16), other = prey }), 0
      repeat
        world:tick(1 / 30)
        ticks += 1
      until one.ended ~= "" or ticks > 900
      expect({ one.ended, ai.distance(one, prey) < 0.9 }, { "well", true })
      world:remove(one)
      world:remove(prey)
      return ticks
    end
    world:set_grid(ai.grid { width = 100, height = 17 })
    local plain, leading = ticks_of(chaser), ticks_of(hunter)
    expect({ leading < 215, leading < plain * 0.8, ticks_of(scripted) }, { true, true, leading })
  end)
end

local bird = ai.brain { name = "bird", body = { speed = 3, radius = 0.2, tags = "bird" }, run = ai.flock { tags = "bird" } }

for _, rate in { 15, 60 } do
  test(`a flock lines up, stays together and turns at walls, at {rate} Hz`, function(world)
    world:set_grid(ai.grid { width = 40, height = 40 })
    for i = 0, 24 do world:spawn(bird, { position = V(18 + i % 5, 18 + i // 5), heading = i % 7 * 0.5 }) end
    local order = 0
    for _ = 1, 30 do
      world:tick(1 / rate, rate)
      local sum = vector.zero
      for _, one in world:agents(bird) do
        sum += one.velocity
        expect({ world:is_wall(one.position), world:nearest(one, 0.39) }, { false })
      end
      order += vector.magnitude(sum) / (25 * 3) / 30
    end
    expect(order > 0.8, true)
    for _, one in world:agents(bird) do expect(#world:nearby(one, 4) > 0, true) end
  end)
end

test("a script steers with values of its own", function(world)
  world:set_grid(ai.grid { width = 40, height = 9 })
  local leader = world:spawn(ai.brain { name = "post", body = { radius = 0.3, tags = "post" } }, { position = V(20, 4) })
  local agent = world:spawn(ai.brain {
    name = "scout",
    body = { speed = 5, radius = 0.3 },
    memory = { leader = ai.agent, far = 6, stage = 1 },
    run = { restart_on = "stage", run = ai.script(function(self)
      if self.stage == 1 then
        self:follow(self.leader, { offset = V(-self.far / 2, 0) })
      elseif self.stage == 2 then
        self:flee(self.leader, { distance = self.far })
        self:wait()
      elseif self.stage == 3 then
        self:wander { radius = self.far / 6 }
      else
        self:flock { tags = "post", radius = self.far }
      end
    end) },
  }, { leader = leader })
  world:tick(0.1, 60)
  expect(agent.position, V(17, 4))
  agent.stage = 2
  world:tick(0.1, 20)
  local refuge = agent.position
  expect(math.floor(ai.distance(agent, leader)), 6)
  agent.stage = 3
  world:tick(0.1, 50)
  expect({ ai.distance(agent, refuge) < 1.1, agent.position ~= refuge }, { true, true })
  agent.stage = 4
  world:tick(0.1, 5)
  expect(vector.magnitude(agent.velocity) > 4, true)
end)

test("a long tick loses none of its walk", function(world)
  world:set_grid(ai.grid { width = 100, height = 3 })
  local agent = world:spawn(ai.brain { name = "hiker", body = { speed = 2, radius = 0.3 }, run = ai.move_to(V(99, 1)) }, { position = V(0, 1) })
  world:tick(30)
  expect(math.round(agent.position.x), 60)
end)

test("several that follow one leader come to rest round it", function(world)
  world:set_grid(ai.grid { width = 30, height = 11 })
  local leader = world:spawn(walker, { position = V(6, 5), goal = V(22, 5) })
  local pet = ai.brain { name = "pet", body = { speed = 3, radius = 0.3 }, memory = { owner = ai.agent }, run = ai.follow("owner"),
    on = { stuck = function() error("stuck") end } }
  for i = 0, 15 do world:spawn(pet, { position = V(i // 8, i % 8), owner = leader }) end
  world:tick(1 / 30, 750)
  for _, one in world:agents(pet) do
    expect({ one.velocity, ai.distance(one, leader) < 4 }, { vector.zero, true })
  end
end)

local function steerer(name, leaf, radius, speed)
  return ai.brain { name = name, body = { radius = radius or 0.3, speed = speed or 1, tags = "all" }, run = leaf }
end

for name, case in {
  follow = { ai.follow(V(1, 2), { offset = V(1, 0) }), { position = V(1, 2), offset = V(1, 0) } },
  flee = { ai.flee(V(1, 2)), { position = V(1, 2), distance = 10 } },
  wander = { ai.wander {}, { position = V(3, 3), radius = 5 } },
  flock = { ai.flock { tags = "all", align = 2 }, { position = V(3, 3), tags = { "all" }, radius = 4, separate = 1, align = 2, cohere = 1 } },
  move_to = { ai.move_to(V(1, 2), { lead = true }), { position = V(1, 2), lead = true } },
} do
  local brain = steerer(name, case[1])
  test(`without a grid, {name} is one command to the game`, function(world)
    local one = world:spawn(brain, { position = V(3, 3) })
    world:tick(0.125)
    one.position = V(4, 3)
    world:tick(0.125)
    local commands = world:commands()
    expect({ #commands, commands[1].name, commands[1].args, one.velocity }, { 1, name, case[2], V(8, 0) })
  end)
end

local extremes = {}
for _, radius in { 0.01, 0.3, 8 } do
  for _, speed in { 0, 0.001, 1e30 } do
    for _, leaf in {
      ai.wander { radius = 1e30 },
      ai.flock { tags = "all", radius = 1e6 },
      ai.flee(V(3, 3), { distance = 20 }),
      ai.follow(V(4, 4), { offset = V(3e38, 3e38) }),
    } do
      table.insert(extremes, steerer(`extreme{#extremes}`, leaf, radius, speed))
    end
  end
end

test("extreme sizes, speeds, places and ticks leave bodies on the grid", function(world)
  world:set_grid(ai.grid { width = 20, height = 20 })
  for _, brain in extremes do
    for _, at in { V(3, 3), V(0 / 0, 1), V(3e38, -3e38), V(-1, 0) } do world:spawn(brain, { position = at }) end
  end
  for _, dt in { 0, 1e-12, 0.016, 1e6, 0.016 } do world:tick(dt) end
  for _, brain in extremes do expect(world:is_wall(world:agents(brain)[1].position), false) end
end)

test("one that must flee past the threat goes round it", function(world)
  world:set_grid(ai.grid { width = 40, height = 15 })
  local run = ai.sequence { ai.flee(V(6, 7), { distance = 12 }), ai.wait() }
  local one = world:spawn(ai.brain { name = "hare", body = { speed = 3, radius = 0.3 }, run = run }, { position = V(3, 7) })
  for _ = 1, 100 do
    world:tick(0.1)
    expect(ai.distance(one, V(6, 7)) > 1.8, true)
  end
  expect(ai.distance(one, V(6, 7)) >= 12, true)
end)
