local space = require("./space")
local support = require("./support")

local V = vector.create
local boss = ai.brain { name = "boss", slots = { attacker = 2 } }
local thug = ai.brain { name = "thug", memory = { target = ai.agent, id = 0 }, run = ai.selector {
  { name = "attack", claim = { key = "target", slot = "attacker" }, on_enter = function(self) self:log(self.id) end, run = ai.wait(1) },
  { name = "circle", run = ai.wait() },
} }

local function gang(world, count)
  local target, thugs = world:spawn(boss), {}
  for id = 1, count do thugs[id] = world:spawn(thug, { target = target, id = id }) end
  return target, thugs
end

test("those who wait are served in turn", function(world)
  gang(world, 5)
  world:tick(0.1, 48)
  expect(table.concat(world:log()), "1234512345")
end)

test("why names the holders, and a removed holder makes room", function(world)
  local target, thugs = gang(world, 3)
  world:tick(0.1)
  expect({ world:free_slots(target, "attacker"), world:slot_holders(target, "attacker") }, { 0, { thugs[1], thugs[2] } })
  local why = world:why(thugs[3], "attack")
  for id = 1, 2 do expect(why:find(tostring(thugs[id]):match("#%d+"), 1, true) ~= nil, true) end
  world:remove(thugs[1])
  world:tick(0.1, 2)
  expect(world:slot_holders(target, "attacker"), { thugs[3], thugs[2] })
end)

test("a slot that the agent lacks is an error that names it", function(world)
  world:spawn(thug, { target = world:spawn(space.food) })
  world:tick(0.1)
  expect(world:errors()[1]:find("attacker", 1, true) ~= nil, true)
end)

test("a seek passes over what is full, and each goes to a seat that turns with the bench", function(world)
  space.open(world, 12, 5, 8)
  local bench = ai.brain { name = "bench", body = { tags = "bench" }, slots = { seat = { V(0, -1), V(0, 1) } } }
  world:spawn(bench, { position = V(3, 2), heading = math.pi / 2 })
  world:spawn(bench, { position = V(9, 2) })
  local sitter = ai.brain { name = "sitter", body = { speed = 4 }, memory = { bench = ai.agent },
    run = { claim = { key = "bench", slot = "seat" }, run = ai.sequence { ai.seek { tags = "bench", as = "bench" }, ai.wait() } } }
  local a, b, c = world:spawn(sitter), world:spawn(sitter), world:spawn(sitter)
  world:tick(0.1, 40)
  expect({ a.position, b.position, c.position }, { V(4, 2), V(2, 2), V(9, 1) })
end)

local captain = ai.brain { name = "captain", body = { speed = 2, radius = 0.3 }, memory = { goal = vector.zero },
  slots = { line = { V(-1, 1), V(-1, -1), V(-2, 2) } }, run = ai.sequence { ai.wait(1), ai.move_to("goal"), ai.wait() } }
local private = ai.brain { name = "private", body = { speed = 4, radius = 0.3 }, memory = { leader = ai.agent },
  run = { claim = { key = "leader", slot = "line" }, run = ai.follow("leader") } }

test("a formation files through a door, and closes up when a member dies", function(world)
  space.map(world, string.rep(".......#..........\n", 3) .. "..................\n" .. string.rep(".......#..........\n", 3), 8)
  local leader, men = world:spawn(captain, { position = V(3, 3), goal = V(15, 3) }), {}
  for at = 1, 3 do men[at] = world:spawn(private, { position = V(0, at), leader = leader }) end
  local function is_at(man, offset) return ai.distance(man, leader.position + offset) < 0.5 end
  world:tick(0.1, 120)
  expect({ is_at(men[1], V(-1, 1)), is_at(men[2], V(-1, -1)), is_at(men[3], V(-2, 2)) }, { true, true, true })
  world:remove(men[1])
  world:tick(0.1, 40)
  expect({ is_at(men[2], V(-1, 1)), is_at(men[3], V(-1, -1)) }, { true, true })
end)

test("a game that moves the bodies is told the offset", function(world)
  world:spawn(private, { leader = world:spawn(captain) })
  world:tick(0.1)
  expect(world:commands()[1].args.offset, V(-1, 1))
end)

test("mistakes are refused when the brain loads", function()
  support.raises("whole number", ai.brain, { name = "a", slots = { seat = 1.5 } })
  support.raises("a vector", ai.brain, { name = "a", slots = { seat = { 1 } } })
end)
