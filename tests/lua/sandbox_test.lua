-- Runs `misbehave` in one agent beside a healthy one, and checks that only the first fails, with this text.
local function fails(world, misbehave, text)
  world:spawn(ai.brain { name = "bad", memory = { list = {}, word = "" }, on_update = misbehave })
  local healthy = world:spawn(ai.brain { name = "good", memory = { ticks = 0 },
    on_update = function(self) self.ticks += 1 end })
  world:tick(0.1, 2)
  local errors = world:errors()
  expect({ healthy.ticks, #errors }, { 2, 1 })
  expect(errors[1]:match("sandbox_test%.lua:%d+") ~= nil, true)
  expect(if errors[1]:find(text, 1, true) then text else errors[1], text)
end

local function case(name, text, misbehave)
  test(name, function(world) fails(world, misbehave, text) end)
end

local STEPS, MEMORY = "steps_per_callback", "lua_memory"

case("an endless loop", STEPS, function() while true do end end)
case("an endless loop inside pcall", STEPS, function()
  while true do pcall(function() while true do end end) end
end)
case("a loop that pcall stopped cannot be followed by success", STEPS, function()
  pcall(function() while true do end end)
  return true
end)
case("an endless loop in an xpcall handler", STEPS, function()
  local function spin() while true do end end
  while true do xpcall(spin, spin) end
end)
case("an endless loop in a metamethod", STEPS, function()
  return tostring(setmetatable({}, { __tostring = function() while true do end end }))
end)
case("endless caught errors", STEPS, function()
  while true do pcall(function() return (nil :: any).x end) end
end)
case("endless recursion", "call_depth", function()
  local function deeper() return 1 + deeper() end
  deeper()
end)
case("endless recursion through a library function", "call_depth", function()
  local function deeper() string.gsub("a", "a", deeper) end
  deeper()
end)
case("a pathological pattern", STEPS, function() string.find(("a"):rep(200), ("a*"):rep(30) .. "b") end)
case("a quadratic plain search", STEPS, function() string.find(("a"):rep(2e6), ("a"):rep(1e6) .. "b", 1, true) end)
case("a quadratic split", STEPS, function() string.split(("a"):rep(2e6), ("a"):rep(1e6) .. "b") end)
case("a huge string.rep", STEPS, function() string.rep("x", 1e9) end)
case("a huge table.move", STEPS, function() table.move({}, 1, 2e9, 2) end)
case("sorting a long list again and again", STEPS, function()
  local list = table.create(20000, 1)
  while true do table.sort(list) end
end)
case("shifting a long list again and again", STEPS, function()
  local list = table.create(500000, 1)
  while true do table.insert(list, 1, table.remove(list, 1)) end
end)
case("unpacking a long list again and again", STEPS, function()
  local list = table.create(200000, 1)
  while true do select("#", table.unpack(list)) end
end)

case("a string that doubles", MEMORY, function()
  local text = "x"
  while true do text ..= text end
end)
case("a huge table", MEMORY, function() table.create(6e7, 0) end)
case("a heap of small tables", MEMORY, function()
  local chain = nil
  while true do chain = { chain, 1, 2, 3 } end
end)
case("a memory bomb inside pcall", MEMORY, function()
  while true do pcall(table.create, 6e7, 0) end
end)

case("a table that contains itself", "contain itself", function(self)
  local ring = {}
  ring.next = ring
  self.list = ring
end)
case("a table that is made to contain itself in place", "contain itself", function(self) self.list[1] = self.list end)
case("a table that is nested too deeply", "data_depth", function(self)
  local nest = {}
  for _ = 1, 1000 do nest = { nest } end
  self:send(self, "nest", nest)
end)
case("a small table that unfolds into a huge one", "data_size", function(self)
  local tree = {}
  for _ = 1, 30 do tree = { tree, tree } end
  self.list = tree
end)
case("a table that grows too large to keep", "data_size", function(self)
  self.list = { ("x"):rep(1e6) }
  for _ = 1, 10 do self.list = { table.clone(self.list), table.clone(self.list) } end
end)
case("a function in memory", "not plain data", function(self) self.list = { print } end)
case("bytes that are not text", "UTF-8", function(self) self.word = "\xff" end)
case("a message storm", "outputs_per_agent", function(self)
  while true do self:send(self, "again") end
end)

local counts = { calls = 0 }
local nested = { inner = { {} } }
local behind_a_function = (function()
  local hidden = {}
  return function() hidden.seen = true end
end)()
local behind_a_metatable = setmetatable({}, { __index = { shared = {} } })
local shallow = table.freeze({ inner = {} })

case("a write to a table of the file", "readonly", function() counts.calls += 1 end)
case("a write deep in a table of the file", "readonly", function() table.insert(nested.inner[1], 1) end)
case("a write to a table that only a function holds", "readonly", behind_a_function)
case("a write to a table that only a metatable holds", "readonly", function() behind_a_metatable.shared.x = 1 end)
case("a write inside a table that the file froze itself", "readonly", function() shallow.inner.x = 1 end)
case("a write to a library", "readonly", function() rawset(math, "pi", 3) end)
case("a write to the methods of strings", "readonly", function() getmetatable("").__index = {} end)
case("a weak table", "weak", function() setmetatable({}, { __mode = "k" }) end)
case("a table that is made weak afterwards", "readonly", function()
  local metatable = {}
  setmetatable({}, metatable)
  metatable.__mode = "k"
end)
case("a require at run time", "top of the file", function() require("./support") end)
case("a brain made at run time", "when the file loads", function() ai.brain { name = "late" } end)
case("a new seed", "seed", function() math.randomseed(1) end)

test("a behaviour cannot use the world of its test", function(world)
  fails(world, function() world:tick(0.1) end, "`self`")
end)

test("a behaviour cannot write another agent's memory, nor act for it", function(world)
  local other = world:spawn(ai.brain { name = "other", memory = { health = 1, bag = { 1 } } })
  local function attempt(action)
    local intruder = world:spawn(ai.brain { name = "intruder" .. world:ticks(), on_enter = action })
    world:tick(0.1)
    world:remove(intruder)
    return world:errors()[1]
  end
  expect(attempt(function() other.health = 0 end):match("send it a message"), "send it a message")
  expect(attempt(function() other.bag[1] = 0 end):match("another agent"), "another agent")
  expect(attempt(function() other:remove() end):match("only the agent itself"), "only the agent itself")
  expect({ other.health, other.bag }, { 1, { 1 } })
end)

test("addresses never show", function()
  expect({ tostring({}), tostring(setmetatable({}, { __tostring = function() return "own" end })) }, { "table", "own" })
  expect({ `{print}`, string.format("%d %*", 1, function() end) }, { "function", "1 function" })
end)

test("a handle's metatable is out of reach", function(world)
  expect(getmetatable(world), false)
  expect(getmetatable(ai), false)
end)

test("powers and the math library give the same bits as expressions", function(world)
  local agent = world:spawn(ai.brain { name = "sums", memory = { x = 0.7, power = 0, sine = 0 },
    run = ai.set("power = x ^ 1.7; sine = math.sin(x)") })
  world:tick(0.1)
  expect({ agent.power == agent.x ^ 1.7, agent.sine == math.sin(agent.x) }, { true, true })
end)

test("a position that is out of all range means the same on every processor", function()
  local text, list = "abcdef", { "a", "b" }
  expect({ text:sub(2, math.huge), text:sub(-math.huge, 2), text:sub(2 ^ 31) }, { "bcdef", "ab", "" })
  expect({ text:byte(6, math.huge) }, { 102 })
  expect({ text:find("a", math.huge), text:match("a", 2 ^ 40), table.find(list, "a", math.huge) }, {})
  expect({ text:gsub("%a", "x", math.huge) }, { "xxxxxx", 6 })
  expect({ select(math.huge, 1) }, {})
  expect({ math.ldexp(1, 2 ^ 31), math.ldexp(1, -math.huge) }, { math.huge, 0 })
  expect(select(2, pcall(string.sub, text, 0 / 0)):match("not NaN"), "not NaN")
end)

test("no function of the libraries or of `ai` breaks on arguments of the wrong kind", function(world)
  local agent = world:spawn(ai.brain { name = "thing" })
  local odd = { 0, -1, 0 / 0, "", "%", "\xff", {}, { 1, 2 }, print, vector.one, agent, world, ai.PASS, false }
  local globals = { next, pairs, ipairs, select, rawget, rawset, unpack, tonumber, tostring, setmetatable, xpcall, expect }
  local calls = 0
  for _, library in { globals, math, string, table, utf8, bit32, vector, ai } do
    for _, call in library do
      for first = 1, if type(call) == "function" then #odd + 1 else 0 do
        pcall(call, odd[first])
        pcall(call, odd[first], odd[(calls + first) % #odd + 1], odd[calls % 11 + 1], odd[calls % 5 + 1])
        calls += 1
      end
    end
  end
  expect(calls > 2000, true)
end)

test("what is nobody has no brain", function()
  expect(ai.brain_name(nil), nil)
end)
