local function at(x, y)
  return vector.create(x, y)
end

local thief = ai.brain { name = "thief", body = { tags = "thief" } }

local function with(base, changes)
  local all = table.clone(base)
  for key, value in changes or {} do
    all[key] = value
  end
  return all
end

local function sensing(body, run)
  return ai.brain {
    name = "watcher",
    config = { range = 5 },
    memory = { enemy = ai.agent, who = ai.agent, all = {}, place = vector.zero, sure = 0, what = "", level = 0 },
    body = body,
    run = run,
  }
end

local SIGHT = { tags = "thief", range = 5, every = 0, as = "enemy", who = "who", at = "place", certainty = "sure" }
local HEARING = { who = "who", at = "place", certainty = "sure", what = "what", level = "level", fade = 2 }

local function watcher(changes, run)
  return sensing({ sight = with(SIGHT, changes) }, run)
end

local function listener(changes, run)
  return sensing({ hearing = with(HEARING, changes) }, run)
end

local function fails_with(text, action)
  local ok, message = pcall(action)
  expect(ok, false)
  expect(if string.find(message, text, 1, true) then text else message, text)
end

test("sight has a range and a cone, and sees all round when near", function(world)
  local guard, sneak = world:spawn(watcher { angle = math.rad(90), near = 1 }), world:spawn(thief)
  local function sees(x, y)
    sneak.position = at(x, y)
    world:tick(0.1)
    return guard.enemy == sneak
  end
  expect({ sees(5, 0), sees(5.1, 0), sees(3, 3), sees(3, 3.1), sees(-1, 0), sees(-1.1, 0) }, { true, false, true, false, true, false })
  guard.heading = -math.pi / 2
  expect({ sees(0, -4), sees(4, 0), sees(0 / 0, 0) }, { true, false, false })
end)

test("walls block sight, so the nearest in sight may not be the nearest", function(world)
  world:set_grid(ai.grid { text = ".#.\n...\n...\n..." })
  local guard = world:spawn(watcher())
  local hidden, open = world:spawn(thief, { position = at(2, 0) }), world:spawn(thief, { position = at(0, 3) })
  world:tick(0.1)
  expect(guard.enemy, open)
  world:set_wall(at(1, 0), false)
  world:tick(0.1)
  expect(guard.enemy, hidden)
end)

test("`all` lists those in sight, nearest first, and never the watcher itself", function(world)
  local guard = world:spawn(sensing { tags = "thief", sight = with(SIGHT, { all = "all", most = 2 }) })
  local far, near = world:spawn(thief, { position = at(3, 0) }), world:spawn(thief, { position = at(1, 0) })
  local farthest = world:spawn(thief, { position = at(4, 0) })
  world:tick(0.1)
  expect(guard.all, { near, far })
  world:remove(near)
  world:tick(0.1)
  expect(guard.all, { far, farthest })
end)

test("what was seen is remembered where it last was, and fades", function(world)
  local guard, sneak = world:spawn(watcher { fade = 1 }), world:spawn(thief, { position = at(2, 2) })
  world:tick(0.1, 5)
  expect(guard.sure, 1)
  sneak.position = at(50, 0)
  world:tick(0.1, 6)
  expect({ guard.enemy, guard.who, guard.place, guard.sure }, { nil, sneak, at(2, 2), 0.5 })
  world:tick(0.1, 5)
  expect({ guard.who, guard.place, guard.sure == 0 }, { nil, at(2, 2), true })
end)

test("a sleeping brain wakes for what it sees, and range follows `config`", function(world)
  local brain = watcher({ range = "config.range" }, ai.layers { { name = "alert", when = "enemy ~= nil" }, { name = "idle" } })
  local guard = world:spawn(brain)
  world:spawn(thief, { position = at(7, 0) })
  world:tick(0.1, 5)
  expect(world:active(guard), { "idle" })
  world:set_config(brain, "range", 7)
  world:tick(0.1, 2)
  expect(world:active(guard), { "alert" })
end)

test("looks are spread evenly over the ticks", function(world)
  local brain = watcher { every = 1 }
  for _ = 1, 100 do
    world:spawn(brain)
  end
  world:tick(0.1)
  world:spawn(thief)
  for tick = 1, 10 do
    world:tick(0.1)
    local aware = 0
    for _, guard in world:agents(brain) do
      aware += if guard.enemy then 1 else 0
    end
    expect(math.abs(aware - tick * 10) <= (if tick == 10 then 0 else 3), true)
  end
end)

test("a body may have several sights", function(world)
  local gold = world:spawn(ai.brain { name = "gold", body = { tags = "gold" } })
  local sneak = world:spawn(thief)
  local guard = world:spawn(sensing { sight = { { tags = "thief", range = 1, as = "enemy" }, { tags = "gold", range = 1, as = "who" } } })
  world:tick(0.1)
  expect({ guard.enemy, guard.who }, { sneak, gold })
end)

local function investigating()
  return ai.layers {
    { start = "sure > 0", run = ai.sequence { function(self) self:log(`{self.place.x}`) end, ai.use_up("sure") } },
  }
end

test("a clue in plain sight is looked into once, until it moves", function(world)
  world:spawn(watcher(nil, investigating()))
  local first = world:spawn(thief, { position = at(1, 0) })
  world:spawn(thief, { position = at(2, 0) })
  world:tick(0.1, 20)
  expect(world:log(), { "1", "2" })
  first.position = at(3, 0)
  world:tick(0.1, 20)
  expect(world:log(), { "3" })
end)

test("a noise is looked into once", function(world)
  world:spawn(listener(nil, investigating()))
  world:noise(at(2, 0), 5)
  world:tick(0.1, 10)
  expect(world:log(), { "2" })
end)

test("a sound carries as far as it is loud, and half as far through each wall", function(world)
  world:set_grid(ai.grid { text = ".#.#....." })
  local function hears(changes, x, loudness)
    local guard = world:spawn(listener(changes), { position = at(x, 0) })
    world:noise(at(4, 0), loudness)
    world:tick(0.1)
    return guard.sure == 1
  end
  expect({ hears({}, 8, 4), hears({}, 8, 3.9), hears({ sensitivity = 2 }, 8, 2) }, { true, false, true })
  expect({ hears({}, 2, 4), hears({}, 2, 3.9), hears({}, 0, 16), hears({}, 0, 15) }, { true, false, true, false })
  expect({ hears({ through_walls = 0 }, 2, 1000), hears({ through_walls = 1 }, 0, 4) }, { false, true })
end)

test("the loudest sound of a tick stays, a later one replaces it, and it fades", function(world)
  local guard = world:spawn(listener())
  world:noise(at(5, 0), 10, "step")
  world:noise(at(1, 0), 10, "crash")
  world:noise(at(9, 0), 10, "drip")
  world:tick(0.5)
  expect({ guard.what, guard.place, guard.level, guard.sure }, { "crash", at(1, 0), 0.9, 1 })
  world:noise(at(9, 0), 10, "drip")
  world:tick(0.5, 2)
  expect({ guard.what, guard.sure }, { "drip", 0.75 })
end)

test("a listener knows who it heard, and does not heed itself or other names", function(world)
  local shouter = world:spawn(listener(nil, ai.sequence { function(self) self:noise(5, "shout") end, ai.wait() }))
  local keen, deaf = world:spawn(listener { names = { "shout" } }), world:spawn(listener { names = "step" })
  world:tick(0.1)
  expect({ keen.who, deaf.sure, shouter.sure }, { shouter, 0, 0 })
  world:tick(2)
  expect(keen.who, nil)
end)

test("mistakes are explained", function(world)
  fails_with("math.rad(90)", function() watcher { angle = 90 } end)
  fails_with("needs `range`", function() sensing { sight = { tags = "thief", as = "enemy" } } end)
  fails_with("tells the brain nothing", function() sensing { hearing = {} } end)
  fails_with("did you mean `enemy`", function() watcher { as = "enemi" } end)
  fails_with("holds a vector", function() watcher { at = "sure" } end)
  fails_with("did you mean `sure`", function() watcher(nil, ai.use_up("sur")) end)
  fails_with("finite loudness", function() world:noise(at(0, 0), math.huge) end)
  fails_with("finite position", function() world:noise(at(0 / 0, 0), 1) end)
end)

test("amid a crowd's footsteps each hears the nearest, and a shot far away is heard at once", function(world)
  local brain = listener(nil, ai.sequence { function(self) self:noise(5, "step") end, ai.wait(0.1) })
  for i = 0, 1999 do world:spawn(brain, { position = at(i % 20, i // 20 % 20) }) end
  local guard = world:spawn(listener(), { position = at(500, 0) })
  world:tick(1 / 60, 8)
  world:noise(at(500, 0), 10, "shot")
  world:tick(1 / 60)
  expect(guard.what, "shot")
  for _, one in world:agents(brain) do expect({ one.level, one.who ~= one }, { 1, true }) end
end)

test("sounds that walls keep out drown nothing", function(world)
  world:set_grid(ai.grid { text = ".#......" })
  local guard = world:spawn(listener { through_walls = 0 }, { position = at(2, 0) })
  for _ = 1, 1000 do world:noise(at(0, 0), 50, "din") end
  world:noise(at(7, 0), 6, "whisper")
  world:tick(0.1)
  expect(guard.what, "whisper")
end)

test("everyone in a crowd on one spot sees a neighbour at once", function(world)
  local brain = sensing { tags = "thief", sight = with(SIGHT, { every = 0.1 }) }
  for _ = 1, 10000 do world:spawn(brain) end
  world:tick(1 / 60)
  local all = world:agents(brain)
  for index, one in all do expect(one.enemy, all[if index == 1 then 2 else 1]) end
end)
