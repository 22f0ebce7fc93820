local space = require("./space")
local at, bed, corridor, food, map = space.at, space.bed, space.corridor, space.food, space.map
local open, walker = space.open, space.walker

local seeker = walker(ai.seek { tags = { "food", "bed" }, as = "target" })

test("a seek takes the nearest by path, however far round that is", function(world)
  open(world, 60, 60)
  for y = 0, 58 do
    world:set_wall(at(1, y))
  end
  world:spawn(food, { position = at(2, 0) })
  local far = world:spawn(bed, { position = at(0, 50) })
  local agent = world:spawn(seeker)
  world:tick(0)
  expect(agent.target, far)
end)

test("a seek chooses again when things come, move and go, or walls do", function(world)
  map(world, ".#.......\n.#######.\n.........")
  local hidden, first = world:spawn(food, { position = at(2, 0) }), world:spawn(food, { position = at(7, 2) })
  local agent = world:spawn(seeker)
  local function chooses(wanted)
    world:tick(0)
    expect(agent.target, wanted)
  end
  chooses(first)
  local second = world:spawn(bed, { position = at(4, 2) })
  chooses(second)
  first.position = at(3, 2)
  chooses(first)
  world:remove(first)
  chooses(second)
  world:set_wall(at(1, 0), false)
  chooses(hidden)
  world:remove(hidden)
  world:remove(second)
  world:tick(1, 4)
  expect({ agent.target, world:log() }, { nil, { "stuck unreachable", "failure" } })
end)

test("a thing that goes between the arrival and the next update is not reported found", function(world)
  open(world, 9, 1)
  local near, far = world:spawn(food, { position = at(1, 0) }), world:spawn(food, { position = at(5, 0) })
  local agent = world:spawn(walker(ai.seek { tags = "food", as = "target" }, nil, {}))
  world:tick(1)
  world:remove(near)
  world:tick(1)
  expect({ agent.target, world:log() }, { far, {} })
end)

local function sleep()
  return { name = "sleep", claim = "target", run = ai.sequence { ai.seek { tags = "bed", as = "target" }, ai.wait() } }
end

test("a seeker does not find itself", function(world)
  corridor(world)
  local brain = ai.brain { name = "ant", body = { tags = "bed" }, memory = { target = ai.agent }, run = sleep() }
  local thing, agent = world:spawn(bed, { position = at(3, 0) }), world:spawn(brain)
  world:tick(1)
  expect(agent.target, thing)
end)
