local support = require("./support")
local space = require("./space")
local busy, raises, say = support.busy, support.raises, support.say
local at, bed, corridor, food, map = space.at, space.bed, space.corridor, space.food, space.map
local open, plain_walker, walker = space.open, space.plain_walker, space.walker

test("a body walks at its speed, round walls, and is told when it arrives", function(world)
  map(world, ".#.\n...")
  local agent = world:spawn(walker(ai.move_to(at(2, 0)), { speed = 2 }))
  world:tick(0.25)
  expect({ agent.position, agent.heading }, { at(0, 0.5), math.pi / 2 })
  expect(world:path(agent), { at(0, 1), at(1, 1), at(2, 1), at(2, 0) })
  expect(world:path(agent, 1), { at(0, 1) })
  world:tick(0.25, 7)
  expect({ agent.position, world:log() }, { at(2, 0), {} })
  world:tick(0.25)
  expect(world:log(), { "arrived 2, 0, 0", "success" })
end)

test("one long tick covers many cells, and a goal between centres is reached exactly", function(world)
  open(world, 9, 9, 8)
  local agent = world:spawn(walker(ai.move_to(at(7.25, 3.4))), { position = vector.create(0.3, 0.2, 5) })
  world:tick(100)
  expect(agent.position, vector.create(7.25, 3.4, 5))
end)

test("speed may follow memory, and nonsense stands still", function(world)
  open(world, 9, 1)
  local agent = world:spawn(walker(ai.move_to(at(8, 0)), { speed = "pace * 2" }))
  world:tick(1)
  for _, pace in { 0, -1, 0 / 0 } do
    agent.pace = pace
    world:tick(1)
    expect(agent.position, at(2, 0))
  end
  agent.pace = math.huge
  world:tick(0)
  world:tick(1)
  expect(agent.position, at(8, 0))
end)

test("paths avoid dear cells, and take them once they are cheap", function(world)
  map(world, "..9..\n.....")
  local agent = world:spawn(walker(ai.move_to(at(4, 0))))
  world:tick(0)
  expect({ table.find(world:path(agent), at(2, 0)), world:cost(at(2, 0)) }, { nil, 9 })
  world:set_cost(at(2, 0), 1)
  world:tick(0)
  expect(table.find(world:path(agent), at(2, 0)) ~= nil, true)
end)

test("a wall anywhere on the path is noticed at once, and so is an opening", function(world)
  map(world, ".......\n.#####.\n.......")
  local agent = world:spawn(walker(ai.move_to(at(6, 0))))
  world:tick(0.5)
  world:set_wall(at(5, 0))
  world:tick(0)
  expect(#world:path(agent), 11)
  world:set_wall(at(5, 0), false)
  world:tick(0)
  expect(#world:path(agent), 6)
end)

test("a wall beside a diagonal step is not cut", function(world)
  open(world, 4, 4, 8)
  local agent = world:spawn(walker(ai.move_to(at(3, 3))))
  world:tick(0)
  world:set_wall(at(2, 1))
  world:tick(1, 4)
  world:tick(0.5)
  expect(agent.position ~= at(3, 3), true)
  world:tick(0.5)
  expect(agent.position, at(3, 3))
end)

test("cut off between two cells, a body finishes its step and is stuck", function(world)
  open(world, 5, 1)
  local agent = world:spawn(walker(ai.move_to(at(4, 0))))
  world:tick(0.25)
  world:set_wall(at(3, 0))
  world:tick(0.25, 6)
  expect({ agent.position, world:log() }, { at(1, 0), { "stuck unreachable", "failure" } })
end)

test("a body steps back out of a wall that is built on it", function(world)
  open(world, 4, 2)
  local agent = world:spawn(walker(ai.move_to(at(3, 0))))
  world:tick(0.6)
  world:set_wall(at(1, 0))
  world:tick(0.6)
  expect(agent.position, at(0, 0))
  world:tick(5)
  expect(agent.position, at(3, 0))
end)

test("a body that is moved goes on from there", function(world)
  open(world, 9, 9)
  local agent = world:spawn(walker(ai.move_to(at(8, 0))))
  world:tick(1)
  agent.position = at(8, 5)
  world:tick(1)
  expect(agent.position, at(8, 4))
end)

test("writing the key sends the body elsewhere, but another expression is read once", function(world)
  open(world, 9, 1)
  local memory = { position = at(4, 0), goal = at(8, 0) }
  local led, set = world:spawn(walker(ai.move_to("goal")), memory), world:spawn(walker(ai.move_to("goal * 1")), memory)
  world:tick(1, 2)
  led.goal, set.goal = at(0, 0), at(0, 0)
  world:tick(1, 10)
  expect({ led.position, set.position }, { at(0, 0), at(8, 0) })
end)

test("it catches a slower agent, and fails when its agent goes", function(world)
  open(world, 40, 40, 8)
  local prey = world:spawn(walker(ai.move_to(at(39, 30))), { position = at(5, 0) })
  local hunter = world:spawn(walker(ai.move_to("target"), { speed = 2 }), { target = prey })
  world:tick(0.1, 70)
  expect(world:log()[2], "success")
  world:spawn(walker(ai.move_to("target")), { target = hunter, position = at(39, 39) })
  world:tick(0.1)
  world:remove(hunter)
  world:tick(0.1, 2)
  expect(world:log(), { "stuck gone", "failure" })
end)

test("`within` stops short, reaches a thing in a wall, and does not reach through one", function(world)
  map(world, "..#..\n..#..\n.....")
  local short = world:spawn(walker(ai.move_to(at(4, 2), { within = 2 })), { position = at(0, 2) })
  local beside = world:spawn(walker(ai.move_to(at(2, 0), { within = 1 })))
  local around = world:spawn(walker(ai.move_to(at(3, 0), { within = 2 })), { position = at(1, 0) })
  world:tick(0.5, 20)
  expect({ short.position, beside.position, around.position }, { at(2, 2), at(1, 0), at(3, 2) })
end)

test("positions that are off the map or no number fail and harm nothing", function(world)
  open(world, 4, 4)
  local odd = { at(0 / 0, 1), at(math.huge, -math.huge), at(3e38, 3e38), at(-50, 2), at(2 ^ 31, -2 ^ 31) }
  local goer = walker(ai.move_to("goal", { within = 0.5 }), nil, {})
  local seeker, looker = walker(ai.seek { tags = "food", within = 1 }, nil, {}), walker(ai.look_at("goal"), nil, {})
  for _, place in odd do
    world:spawn(food, { position = place })
    world:spawn(goer, { goal = place })
    world:spawn(goer, { position = place })
    world:spawn(seeker, { position = place })
    expect({ world:is_wall(place), world:can_reach(place, place), world:line_of_sight(place, at(0, 0)) }, { true, false, false })
    world:bodies_at(place)
    world:nearby(place, math.huge)
  end
  world:tick(0.1, 3)
  expect(world:log(), table.create(15, "failure"))
  for _, place in odd do
    world:spawn(looker, { position = place, heading = 0 / 0 })
  end
  world:tick(0.1, 3)
  expect(#world:log(), 5)
end)

test("an interrupted body stops, and a later move takes the body from an earlier one", function(world)
  open(world, 9, 1)
  local timed = world:spawn(walker { timeout = 2, run = ai.move_to(at(8, 0)) })
  world:tick(1, 5)
  expect({ timed.position, world:path(timed), world:log() }, { at(2, 0), {}, { "failure" } })
  local torn = world:spawn(walker(ai.parallel { need = "any", ai.move_to(at(8, 0)), ai.move_to(at(3, 0)) }))
  world:tick(1, 9)
  expect(torn.position, at(3, 0))
end)

test("a body stays where it is when `can_move_to` asks for another state", function(world)
  world:set_grid(ai.grid { width = 6, height = 1 })
  world:spawn(food, { position = at(5, 0) })
  for _, move in { ai.move_to(at(5, 0)), ai.seek { tags = "food" } } do
    local agent = world:spawn(ai.brain {
      name = "shy",
      body = { speed = 1 },
      run = ai.machine {
        initial = "set_off",
        states = { set_off = { on = { can_move_to = function(self) self:go("stay") end }, run = move }, stay = {} },
      },
    })
    world:tick(1, 3)
    expect({ world:active(agent), agent.position }, { { "stay" }, at(0, 0) })
  end
end)

test("`can_move_to` is asked first, by the innermost handler", function(world)
  open(world, 9, 1)
  local fenced = { can_move_to = function(_, place) return place.x < 5 end }
  local free = { on = { can_move_to = function() return true end }, run = ai.move_to(at(6, 0)) }
  local refused, allowed = world:spawn(walker(ai.move_to(at(6, 0)), nil, fenced)), world:spawn(walker(free, nil, fenced))
  world:spawn(food, { position = at(7, 0) })
  local seeker = world:spawn(walker(ai.seek { tags = "food", as = "target" }, nil, fenced))
  world:tick(1, 8)
  expect({ refused.position.x, allowed.position.x, seeker.position.x, seeker.target }, { 0, 6, 0 })
  expect(world:log(), { "failure", "failure", "success" })
end)

test("a body turns the short way at its rate, and a look outranks the walk", function(world)
  open(world, 9, 9)
  local turner = world:spawn(walker(ai.look_at(at(0, 3)), { turn_rate = 1 }), { position = at(4, 4), heading = 2.5 })
  world:tick(0.5)
  expect(turner.heading, 3)
  world:tick(0.5, 2)
  expect({ turner.heading, world:log() }, { math.atan2(-1, -4), { "success" } })
  local both = ai.parallel { ai.move_to(at(8, 0)), ai.look_at(at(-100, 0)) }
  local backwards = world:spawn(walker(both, { speed = 1, turn_rate = 1 }))
  world:tick(1, 2)
  expect({ backwards.position, backwards.heading }, { at(2, 0), 2 })
end)

test("a paced brain's body moves on every tick", function(world)
  open(world, 9, 1)
  local agent = world:spawn(ai.brain { name = "slow", every = 5, body = { speed = 1 }, run = ai.move_to(at(8, 0)) })
  world:tick(0.5, 3)
  expect(agent.position, at(1.5, 0))
end)

test("things are found by cell, radius and tag, nearest first, wherever they were just put", function(world)
  local a, b = world:spawn(food, { position = at(3, 4) }), world:spawn(bed, { position = at(1, 0) })
  local c = world:spawn(food, { position = vector.create(1.4, -0.4, 9) })
  expect(world:nearby(at(0, 0), 5), { b, a })
  expect({ world:nearby(at(0, 0), 4.9, "food"), world:nearest(b, 100, { "food", "bed" }) }, { {}, a })
  expect({ world:bodies_at(at(1, 0)), world:bodies_at(b, "food") }, { { b, c }, { c } })
  a.position = at(-700, 0)
  world:remove(b)
  expect({ world:nearest(at(-701, 0), 1), world:bodies_at(at(1, 0)) }, { a, { c } })
  expect({ ai.has_tag(a, "food"), ai.has_tag(a, "bed"), ai.has_tag(nil, "bed"), ai.cell(c) }, { true, false, false, at(1, 0) })
end)

test("a brain asks about its surroundings and its own path", function(world)
  map(world, "..5.#.")
  local meal = world:spawn(food, { position = at(2, 0) })
  world:spawn(walker(ai.parallel {
    ai.move_to(at(3, 0)),
    ai.sequence {
      ai.wait(0.1),
      function(self)
        local ahead = self:path(2)
        expect({ ahead, self:cost(ahead[2]), self:bodies_at(ahead[2], "food") }, { { at(1, 0), at(2, 0) }, 5, { meal } })
        expect({ self:nearby(9), self:nearest(1, "food") }, { { meal } })
        expect({ self:is_wall(at(4, 0)), self:can_reach(at(5, 0)), self:line_of_sight(meal) }, { true, false, true })
        self:log("asked")
      end,
    },
  }))
  world:tick(0.1, 2)
  expect(world:log(), { "asked" })
end)

test("a broadcast within a radius reaches the other listeners in it", function(world)
  local crier = ai.brain {
    name = "crier",
    body = {},
    on = {
      cry = function(self) self:broadcast_within(3, "news", "near") end,
      news = function(self, text) self:log(`{self.position.x} {text}`) end,
    },
  }
  local first = world:spawn(crier)
  world:spawn(crier, { position = at(3, 0) })
  world:spawn(crier, { position = at(4, 0) })
  world:spawn(food)
  world:send(first, "cry")
  world:tick(0.1, 2)
  world:broadcast_within(at(5, 0), 1, "news", "far")
  world:tick(0.1)
  expect(world:log(), { "3 near", "4 far" })
end)

test("an agent that becomes something else is found as that", function(world)
  local larva = ai.brain { name = "larva", body = { tags = "larva" }, run = function(self) self:become(food) end }
  for x = 1, 200 do
    world:spawn(if x == 1 then larva else bed, { position = at(x, 0) })
  end
  world:tick(0.1, 2)
  expect({ #world:bodies_at(at(1, 0), "larva"), #world:bodies_at(at(1, 0), "food") }, { 0, 1 })
end)

local function commands(world)
  local all = world:commands()
  local brief = {}
  for index, command in all do
    brief[index] = { command.kind, command.name, command.args }
  end
  return brief, all[#all] and all[#all].ticket
end

test("without a grid the leaves are commands", function(world)
  local meal = world:spawn(food, { position = at(500, 0) })
  local agent = world:spawn(walker(ai.sequence {
    ai.move_to("goal", { within = 1 }),
    ai.seek { tags = "food", as = "target" },
    ai.look_at("target"),
    ai.move_to("target"),
  }), { goal = at(1, 2) })
  local function next_commands(wanted)
    world:tick(0.1)
    local given, ticket = commands(world)
    expect(given, wanted)
    return ticket
  end
  next_commands { { "start", "move_to", { position = at(1, 2), within = 1 } } }
  agent.goal = at(3, 4)
  local ticket = next_commands { { "cancel", "move_to" }, { "start", "move_to", { position = at(3, 4), within = 1 } } }
  agent.position = at(3, 4)
  world:finish(ticket, true)
  next_commands { { "start", "seek", { target = meal, position = at(500, 0), tags = { "food" } } } }
  local nearer = world:spawn(food, { position = at(9, 9) })
  world:finish(next_commands { { "cancel", "seek" }, { "start", "seek", { target = nearer, position = at(9, 9), tags = { "food" } } } })
  world:finish(next_commands { { "start", "look_at", { target = nearer } } })
  world:finish(next_commands { { "start", "move_to", { target = nearer } } }, false)
  world:tick(0.1)
  expect(world:log(), { "arrived 3, 4, 0", "arrived 3, 4, 0", "stuck unreachable", "failure" })
end)

test("a command to follow an agent is cancelled when that agent goes", function(world)
  local meal = world:spawn(food)
  world:spawn(walker(ai.move_to("target")), { target = meal })
  world:tick(0.1, 3)
  world:remove(meal)
  world:tick(0.1, 2)
  expect({ commands(world)[2], world:log() }, { { "cancel", "move_to" }, { "failure", "stuck gone" } })
end)

test("the game can take a move over half way, and hand it back", function(world)
  open(world, 9, 1)
  local agent = world:spawn(walker(ai.move_to(at(8, 0))))
  world:tick(1, 2)
  world:set_game_movement(true)
  world:tick(1, 2)
  expect({ agent.position, (commands(world)) }, { at(2, 0), { { "start", "move_to", { position = at(8, 0) } } } })
  world:set_game_movement(false)
  world:tick(1)
  expect({ agent.position, (commands(world)) }, { at(3, 0), { { "cancel", "move_to" } } })
end)

test("a legend makes spawn points", function()
  local grid = ai.grid { legend = { B = "bed", ["é"] = "food" }, text = "\r\n  .#B\r\n  é..\r\n" }
  expect({ grid.width, grid.height, grid.moves }, { 3, 2, 8 })
  expect(grid.spawns, {
    { name = "bed", class = "bed", cell = at(2, 0), position = at(2, 0) },
    { name = "food", class = "food", cell = at(0, 1), position = at(0, 1) },
  })
end)

test("mistakes are explained", function(world)
  raises("needs a `body`", function() ai.brain { name = "a", run = ai.move_to(at(0, 0)) } end)
  raises("did you mean `speed`", function() ai.brain { name = "a", body = { sped = 1 } } end)
  raises("`position` is a vector", function() ai.brain { name = "a", body = {}, memory = { position = 0 } } end)
  raises("own memory", function() walker(nil, { speed = "target.pace" }) end)
  raises("a position or an agent", function() walker(ai.move_to("pace")) end)
  raises("needs `tags`", function() walker(ai.seek {}) end)
  raises("`tags` is empty", function() walker(ai.seek { tags = {} }) end)
  raises("holds an agent", function() walker(ai.seek { tags = "food", as = "goal" }) end)
  raises("did you mean `width`", function() ai.grid { widht = 3, height = 3 } end)
  raises("from 1 to 8192", function() ai.grid { width = 1e12, height = 3 } end)
  raises("4 or 8", function() ai.grid { width = 3, height = 3, moves = 6 } end)
  raises("line 2: this row has 1 cells", function() ai.grid { text = "..\n." } end)
  raises("`layer` has no meaning", function() ai.grid { text = ".", layer = "Walls" } end)
  raises("no such file", function() ai.grid { file = "missing.tmx" } end)
  raises("outside the project", function() ai.grid { file = "../../../../../../level.tmx" } end)
  raises("has no grid", function() world:set_wall(at(0, 0)) end)
  open(world, 2, 2)
  raises("off the map", function() world:set_wall(at(2, 0)) end)
  raises("1 to 255", function() world:set_cost(at(0, 0), 0) end)
  raises("at least 0", function() world:nearby(at(0, 0), 0 / 0) end)
  world:spawn(walker(ai.move_to(function() return "home" end)))
  world:tick(0.1)
  expect(string.find(world:errors()[1], "needs a position or an agent, not a string", 1, true) ~= nil, true)
end)

test("a state's refusal of a move ends with the state, and a kind may pass to its family", function(world)
  corridor(world)
  local family = plain_walker(ai.machine {
    initial = "rooted",
    states = {
      rooted = { on = { can_move_to = say("state", false) }, run = ai.move_to(at(2, 0)), transitions = { { to = "free", result = "failure" } } },
      free = { run = ai.move_to(at(2, 0)) },
    },
  }, { can_move_to = say("family") })
  local agent = world:spawn(ai.brain { name = "kind", extends = family, on = { can_move_to = say("kind", ai.PASS) } })
  world:tick(1, 5)
  expect({ world:log(), agent.position }, { { "state", "kind", "family" }, at(2, 0) })
end)

test("arrived and stuck fire the transitions of the state that walked", function(world)
  corridor(world)
  world:set_wall(at(5, 0))
  local agent = world:spawn(plain_walker(ai.machine {
    initial = "near",
    states = {
      near = { run = ai.move_to(at(1, 0)), transitions = { { to = "far", on = "arrived" } } },
      far = { run = ai.move_to(at(9, 0)), transitions = { { to = "lost", on = "stuck" } } },
      lost = {},
    },
  }))
  world:tick(1, 6)
  expect(world:active(agent), { "lost" })
end)

test("a body does not walk on after a timeout", function(world)
  corridor(world)
  local agent = world:spawn(plain_walker(ai.selector { { timeout = 2, run = ai.move_to(at(9, 0)) }, ai.wait() }))
  world:tick(1, 6)
  expect(agent.position, at(2, 0))
end)

test("a layer that takes over a walk is not stopped by the old walk's exit", function(world)
  corridor(world)
  local agent = world:spawn(plain_walker(ai.layers { { when = "alarm", run = ai.move_to(at(0, 0)) }, ai.move_to(at(9, 0)) }))
  world:tick(1, 3)
  agent.alarm = true
  world:tick(1, 2)
  expect(agent.position, at(1, 0))
end)

test("two that follow each other meet, and one may walk to itself", function(world)
  corridor(world)
  local brain = plain_walker(ai.sequence { ai.move_to("target"), busy("met") })
  local a, b, c = world:spawn(brain), world:spawn(brain, { position = at(9, 0) }), world:spawn(brain)
  a.target, b.target, c.target = b, a, c
  world:tick(0.3, 40)
  expect({ world:active(a), world:active(b), world:active(c) }, { { "met" }, { "met" }, { "met" } })
end)

test("a smaller grid under a walking body harms nothing", function(world)
  corridor(world)
  local agent = world:spawn(plain_walker(ai.selector { ai.move_to(at(9, 0)), busy("lost") }))
  world:tick(1, 5)
  world:set_grid(ai.grid { width = 2, height = 2 })
  world:tick(1, 3)
  expect(world:active(agent), { "lost" })
end)

test("a function finds bodies where they are now, whoever has just moved, spawned or removed them", function(world)
  local chick = ai.brain { name = "chick", body = { tags = "chick" } }
  local hen = ai.brain {
    name = "hen",
    body = { tags = "hen" },
    memory = { number = 0, before = ai.agent, hens = 0, chicks = 0 },
    on_enter = function(self)
      self.position = vector.create(500 + self.number, 0)
      self:spawn(chick, { position = self.position })
      self.before, self.hens, self.chicks = self:nearest(1, "hen"), #self:nearby(300, "hen"), #self:nearby(300, "chick")
      if self.number % 2 == 0 then self:remove() end
    end,
  }
  local hens = {}
  for number = 1, 150 do hens[number] = world:spawn(hen, { number = number }) end
  world:tick(0.1)
  for number, one in hens do
    expect({ one.hens, one.chicks }, { number // 2, number })
    expect(one.before, if number % 2 == 0 then hens[number - 1] else nil)
  end
end)
