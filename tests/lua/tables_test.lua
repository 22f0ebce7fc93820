local support = require("./support")
local raises = support.raises

local CELL = vector.create(4, 1)
local TOOLS = { axe = { wear = 0, parts = { "head" } }, saw = { wear = 0, parts = { "head" } } }

local Queue = {}
Queue.__index = Queue
function Queue.new() return setmetatable({ first = 1, last = 0 }, Queue) end
function Queue:add(job)
  self.last += 1
  self[self.last] = job
end

local Money = {}
function Money.__add(a, b) return setmetatable({ coins = a.coins + b.coins }, Money) end
function Money.__lt(a, b) return a.coins < b.coins end

local calls = 0

local function tally()
  local total = 0
  return function() total += 1 end
end
local count_one = tally()

-- Runs each function in a tick of its own, with a save and a load after it.
local function steps(world, memory, ...)
  local list = { ... }
  local agent = world:spawn(ai.brain { name = "subject", memory = memory, world = { board = {} }, data = { at = 0 },
    on_update = function(self)
      self.data.at += 1
      list[self.data.at](self)
    end })
  for _ = 1, #list do
    world:tick(0.1)
    world:load(world:save())
  end
  return agent
end

local function fails(world, text)
  local message = world:errors()[1] or "no error"
  expect(if message:find(text, 1, true) and message:find("tables_test.lua:%d+") then text else message, text)
end

test("a table goes on being the same one after it is stored", function(world)
  local agent = steps(world, { plan = {} }, function(self)
    local plan, legs = {}, {}
    self.plan = plan
    plan.legs = legs
    table.insert(legs, "north")
    table.insert(self.plan.legs, "east")
    plan.is_same = self.plan == plan and #legs == 2
  end)
  expect(agent.plan, { legs = { "north", "east" }, is_same = true })
end)

test("a table in two places is one table, also when one place is shared", function(world)
  local agent = steps(world, { jobs = {}, mine = {}, is_same = false },
    function(self)
      self.jobs = { { left = 5 } }
      self.mine = self.jobs[1]
      self.world.board.first = self.mine
    end,
    function(self) self.mine.left -= 1 end,
    function(self) self.world.board.first.left -= 1 end,
    function(self) self.is_same = table.find(self.jobs, self.mine) == 1 end)
  expect({ agent.jobs[1].left, agent.mine.left, world.memory.board.first.left, agent.is_same }, { 3, 3, 3, true })
end)

test("an expression sees a write through another place, and wakes", function(world)
  local agent = world:spawn(ai.brain { name = "hunter", memory = { foes = {}, target = { health = 1 } },
    on_enter = function(self)
      self.foes = { { health = 1 } }
      self.target = self.foes[1]
    end,
    on = { hit = function(self) self.foes[1].health = 0 end },
    run = ai.layers { { name = "cheer", when = "target.health == 0" }, { name = "chase" } } })
  world:tick(0.1, 3)
  world:send(agent, "hit")
  world:tick(0.1)
  expect(world:active(agent), { "cheer" })
end)

test("a constant stays itself as a value and as a key", function(world)
  local agent = steps(world, { held = {}, bag = {}, owned = {}, seen = {} },
    function(self)
      self.held, self.bag = TOOLS.axe, { TOOLS.saw, TOOLS.axe }
      self.owned[TOOLS.saw] = 2
    end,
    function(self)
      self.seen = { self.held == TOOLS.axe, self.held == TOOLS.saw, table.find(self.bag, TOOLS.axe),
        self.owned[TOOLS.saw], (next(self.owned)) == TOOLS.saw }
    end)
  expect(agent.seen, { true, false, 2, 2, true })
end)

test("a constant is copied at its first write", function(world)
  local agent = steps(world, { held = {}, spare = {}, bag = {}, is_axe = true },
    function(self) self.held, self.spare, self.bag = TOOLS.axe, TOOLS.axe, { TOOLS.saw } end,
    function(self)
      self.held.wear += 1
      table.insert(self.held.parts, "grip")
      local saw = self.bag[1]
      saw.wear = 7
      self.is_axe = self.held == TOOLS.axe
    end)
  expect({ agent.held, agent.bag[1].wear, agent.is_axe }, { { wear = 1, parts = { "head", "grip" } }, 7, false })
  expect({ agent.spare == TOOLS.axe, TOOLS.axe }, { true, { wear = 0, parts = { "head" } } })
end)

test("an object keeps its class, also as a default", function(world)
  local agent = steps(world, { made = {}, given = Queue.new(), is_queue = false },
    function(self) self.made = Queue.new() end,
    function(self)
      self.made:add("dig")
      self.given:add("saw")
      self.is_queue = getmetatable(self.given) == Queue
    end)
  expect({ agent.made[1], agent.given[1], agent.given.last, agent.is_queue }, { "dig", "saw", 1, true })
end)

test("a class keeps its operators", function(world)
  local agent = steps(world, { purse = setmetatable({ coins = 2 }, Money), is_poor = true },
    function(self) self.purse += setmetatable({ coins = 3 }, Money) end,
    function(self)
      self.purse.coins += 1
      self.is_poor = self.purse < setmetatable({ coins = 4 }, Money)
    end)
  expect({ agent.purse.coins, agent.is_poor }, { 6, false })
end)

test("vectors, booleans, fractions and agents are keys", function(world)
  local function visit(self)
    for _, key in { CELL, false, 0.5, self } do self.seen[key] = (self.seen[key] or 0) + 1 end
  end
  local agent = steps(world, { seen = {} }, visit, visit)
  expect({ agent.seen[CELL], agent.seen[false], agent.seen[0.5], agent.seen[agent] }, { 2, 2, 2, 2 })
end)

test("a hole leaves the length as it was", function(world)
  local agent = steps(world, { row = {}, lengths = {} },
    function(self)
      self.row = { 1, 2, 3, 4, 5 }
      self.row[2] = nil
      table.insert(self.lengths, #self.row)
    end,
    function(self) table.insert(self.lengths, #self.row) end)
  expect(agent.lengths, { 5, 5 })
end)

test("Luau's functions take a table in memory", function(world)
  local agent = steps(world, { list = { 3, 1, 2 }, seen = {} }, function(self)
    local list = self.list
    table.sort(list)
    self.seen = { type(list), typeof(list), table.concat(list, "-"), table.maxn(list), rawlen(list), rawget(list, 2),
      rawequal(list, self.list), select("#", table.unpack(list)), table.clone(list), table.move(list, 1, 2, 1, {}),
      (next(list, 2)), tostring(list), table.isfrozen(list) }
  end)
  expect(agent.seen, { "table", "table", "1-2-3", 3, 3, 2, true, 3, { 1, 2, 3 }, { 1, 2 }, 3, "table", false })
end)

test("entries can be removed in a loop over their table", function(world)
  local agent = steps(world, { stock = { a = 0, b = 2, c = 0, d = 0 } }, function(self)
    for name, count in self.stock do
      if count == 0 then self.stock[name] = nil end
    end
  end)
  expect(agent.stock, { b = 2 })
end)

test("a message is a copy", function(world)
  local agent = world:spawn(ai.brain { name = "echo", memory = { sent = { 1 }, heard = {} },
    on_enter = function(self)
      self:send(self, "news", self.sent)
      table.insert(self.sent, 2)
    end,
    on = { news = function(self, news) self.heard = news end } })
  world:tick(0.1, 2)
  expect({ agent.sent, agent.heard }, { { 1, 2 }, { 1 } })
end)

test("a table that a test has read stays the agent's through ticks and queries", function(world)
  local agent = world:spawn(ai.brain { name = "clerk", memory = { inbox = {} },
    on = { count = function(self) return #self.inbox end },
    on_update = function(self) table.insert(self.inbox, "tick") end })
  local inbox = agent.inbox
  world:tick(0.1)
  expect(world:ask(agent, "count"), 1)
  table.insert(inbox, "late")
  expect({ world:ask(agent, "count"), inbox }, { 2, { "tick", "late" } })
  world:load(world:save())
  raises("read its key again", table.insert, inbox, "lost")
end)

test("a table that is kept from an earlier call cannot be used", function(world)
  local kept
  steps(world, { list = {} }, function(self) kept = self.list end, function() table.insert(kept, 1) end)
  fails(world, "in an earlier call")
end)

test("a large map and a long string are within the limits", function(world)
  local agent = steps(world, { length = 0 },
    function(self)
      for y = 1, 512 do self.world.board[y] = table.create(512, 0) end
    end,
    function(self)
      self.world.board[512][512] += 1
      local text = ""
      for i = 1, 5000 do text ..= `{i};` end
      self.length = #text
    end)
  expect({ world.memory.board[512][512], agent.length }, { 1, 23893 })
end)

for name, case in {
  ["a circle"] = { "cannot contain itself", function(self) self.t.back = self.t end },
  ["a circle that is closed later"] = { "cannot contain itself", function(self)
    local node = {}
    self.t = node
    node.back = node
  end },
  ["a function"] = { "not plain data", function(self) self.t.then_do = print end },
  ["a changing table as a key"] = { "cannot be a key", function(self) self.t[{}] = 1 end },
  ["a metatable made on the spot"] = { "top of the file", function(self) self.t = setmetatable({}, {}) end },
  ["a write to a file's table"] = { "readonly", function() TOOLS.axe.wear = 1 end },
  ["an assignment to a file's local"] = { "cannot assign to `calls`", function() calls += 1 end },
  ["an assignment in a factory's closure"] = { "cannot assign to `total`", function() count_one() end },
  ["a leaf made in a running function"] = { "ai.wait", function() ai.wait(0.4) end },
} do
  test(`{name} is an error at its line`, function(world)
    steps(world, { t = {} }, case[2])
    fails(world, case[1])
  end)
end

test("a closure may assign to the locals of the call that made it", function(world)
  local agent = steps(world, { sum = 0 }, function(self)
    local sum = 0
    local function add(n) sum += n end
    add(2)
    add(3)
    self.sum = sum
  end)
  expect(agent.sum, 5)
end)
