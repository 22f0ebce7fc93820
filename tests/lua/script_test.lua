local support = require("./support")
local once, raises = support.once, support.raises

local V = vector.create

local function spawn(world, script, fields)
  fields = fields or {}
  fields.name, fields.run = "subject", { name = "main", run = once(script) }
  return world:spawn(ai.brain(fields))
end

local function says(text, part)
  expect(if string.find(text, part, 1, true) then part else text, part)
end

-- Ticks, with a save and a load after each, and gives the log.
local function through_saves(world, dt, ticks)
  local lines = {}
  for _ = 1, ticks do
    world:tick(dt)
    for _, line in world:log() do
      table.insert(lines, line)
    end
    world:load(world:save())
  end
  return lines
end

local burst = ai.script(function(self, count)
  for i = 1, count do
    self:log(`shot {i}`)
    self:wait(0.5)
  end
  return count, "done"
end)

for _, rate in { 10, 30, 144 } do
  test(`waits do not drift at {rate} ticks a second`, function(world)
    local agent = spawn(world, ai.script(function(self)
      while true do
        self.shots += 1
        self:wait(0.04)
        self:wait(0.09)
      end
    end), { memory = { shots = 0 } })
    world:tick(1 / rate, 10 * rate)
    expect(agent.shots, 77)
  end)
end

test("a long tick causes no burst, and no loop around a wait holds up a tick", function(world)
  local instant = ai.set("n += 1")
  local loops = {
    ai.script(function(self) while true do self.n += 1 self:wait(0.01) end end),
    ai.script(function(self) while true do self.n += 1 self:wait(0) end end),
    ai.script(function(self) while true do self:run(instant) end end),
    ai.script(function(self) while true do self:wait_until("n >= 0") self.n += 1 end end),
    ai.script(function(self) while true do self:wait_until(function() return true end) self.n += 1 end end),
    ai.script(function(self) while true do self:wait_for("never", 0) self.n += 1 end end),
  }
  for _, loop in loops do
    local agent = spawn(world, loop, { memory = { n = 0 } })
    world:tick(1, 5)
    expect(agent.n, 5)
  end
end)

test("a script that returns false fails, and any other succeeds", function(world)
  local function note(text) return function(self) self:log(text) end end
  local refuses = ai.script(function(self) self:wait(0.1) return false end)
  spawn(world, ai.sequence { ai.script(function() end), note("on"), ai.selector { refuses, note("next") } })
  expect(through_saves(world, 0.1, 3), { "on", "next" })
end)

test("a local function may be a script, and cannot be called then", function(world)
  local function dance(self)
    self:log(table.concat({ self:run(burst, 1) }, " "))
  end
  spawn(world, ai.script(dance))
  expect(through_saves(world, 0.5, 2), { "shot 1", "1 done" })
  raises("this function waits, so it cannot be called", dance)
end)

test("a local that is a table of memory stays that table, and a constant stays itself", function(world)
  local SWORD = { damage = 3 }
  local agent = spawn(world, ai.script(function(self)
    local bag, weapon, list = self.bag, SWORD, {}
    local same = list
    self:wait(0.1)
    bag.gold += 1
    table.insert(same, "x")
    self:wait(0.1)
    self:log(`{weapon == SWORD} {#list} {bag == self.bag}`)
  end), { memory = { bag = { gold = 1 } } })
  expect(through_saves(world, 0.1, 3), { "true 1 true" })
  expect(agent.bag.gold, 2)
end)

test("locals may hold agents, brains, `config`, `world` and `data`", function(world)
  local imp = ai.brain { name = "imp", memory = { age = 7 } }
  spawn(world, ai.script(function(self)
    local kind, config, shared, data, child = imp, self.config, self.world, self.data, self:spawn(imp)
    self:wait(0.1)
    self:log(`{kind.name} {config.range} {shared.alarm} {data.n} {child.age}`)
  end), { config = { range = 5 }, world = { alarm = true }, data = { n = 2 } })
  expect(through_saves(world, 0.1, 2), { "imp 5 true 2 7" })
end)

test("a loop over keys meets each once, and passes over one that was removed", function(world)
  spawn(world, ai.script(function(self)
    local prices, met = { bread = 1, milk = 2, salt = 3, tea = 4 }, {}
    for name in prices do
      self:wait(0.1)
      table.insert(met, name)
      for other in prices do
        prices[other] = if #met == 2 and not table.find(met, other) then nil else prices[other]
      end
    end
    self:log(`{#met} {met[1] ~= met[2]}`)
  end))
  expect(through_saves(world, 0.1, 6), { "2 true" })
end)

test("a loop hears each message of a tick, and so does the handler above it", function(world)
  local agent = spawn(world, ai.script(function(self)
    while true do
      local _, damage, sender = self:wait_for("hit")
      self:log(`{damage} {sender}`)
    end
  end), { on = { hit = function(self) self:log("handled") end } })
  world:tick(0.1)
  world:send(agent, "hit", 1)
  world:send(agent, "hit", 2)
  expect(through_saves(world, 0.1, 1), { "1 nil", "handled", "2 nil", "handled" })
end)

test("a message's name may be computed, and a timeout gives false", function(world)
  local agent = spawn(world, ai.script(function(self)
    for n = 1, 2 do
      self:log(tostring((self:wait_for("cue" .. n, 1))))
    end
  end))
  world:tick(0.5)
  world:send(agent, "cue1")
  expect(through_saves(world, 0.5, 3), { "true", "false" })
end)

test("a condition may be a function that reads locals, and it cannot write", function(world)
  local agent = spawn(world, ai.script(function(self)
    local limit = 2
    local function is_full() return self.n >= limit end
    self:log(tostring(self:wait_until(is_full, 1)))
    self:log(tostring(self:wait_until(is_full)))
    self:log(tostring(self:wait_until("n > 5", 0.5)))
    self:wait_until(function(agent) agent.n = 0 end)
  end), { memory = { n = 0 } })
  expect(through_saves(world, 0.5, 4), { "false" })
  agent.n = 2
  world:tick(0.5, 2)
  expect(world:log(), { "true", "false" })
  says(world:errors()[1], "only reads")
end)

test("an action has its computed name and arguments, and an interruption cancels it", function(world)
  local agent = spawn(world, { when = "calm", run = ai.script(function(self)
    for n, name in { "aim", "fire" } do
      self:log(`{name} {self:act(name, { n = n })}`)
    end
  end) }, { memory = { calm = true } })
  world:tick(0.1)
  world:finish(world:commands()[1].ticket, false)
  world:tick(0.1)
  local command = world:commands()[1]
  expect({ world:log(), command.name, command.args }, { { "aim false" }, "fire", { n = 2 } })
  agent.calm = false
  world:tick(0.1)
  command = world:commands()[1]
  expect({ command.kind, command.name }, { "cancel", "fire" })
end)

test("a script moves and turns on a grid", function(world)
  world:set_grid(ai.grid { text = "......#." })
  local agent = spawn(world, ai.script(function(self)
    self:log(`{self:move_to(V(5, 0), { within = 2 })} {self.position.x}`)
    self:log(`{self:move_to(V(7, 0))} {self:move_to(nil)} {self:look_at(V(3, 5))}`)
  end), { body = { speed = 10 } })
  expect(through_saves(world, 0.1, 12), { "true 3", "false false true" })
  expect(agent.heading, math.pi / 2)
end)

test("without a grid, the game gets the move", function(world)
  spawn(world, ai.script(function(self) self:log(tostring(self:move_to(V(5, 0), { within = 2 }))) end), { body = {} })
  world:tick(0.1)
  local command = world:commands()[1]
  expect({ command.name, command.args }, { "move_to", { position = V(5, 0), within = 2 } })
  world:finish(command.ticket, true)
  expect(through_saves(world, 0.1, 1), { "true" })
end)

test("what is run may be picked from a table, passed on, or given by a function", function(world)
  local MOVES = { support.traced("rest", { run = ai.wait(0.5) }), ai.check(false), burst }
  local twice = ai.script(function(self, script) return self:run(script, 1) + self:run(script, 1) end)
  local hidden = ai.script(function() return "found" end)
  local function pick() return hidden end
  spawn(world, ai.script(function(self)
    for i, move in MOVES do
      self:log(tostring(if i == 3 then self:run(twice, move) else self:run(move)))
    end
    self:log(self:run(pick()))
  end))
  expect(through_saves(world, 0.5, 5), { "+rest", "-rest success", "true", "false", "shot 1", "shot 1", "2", "found" })
end)

test("an interruption reaches the behaviour that is being run, and the next entry begins afresh", function(world)
  local nap = support.busy("nap")
  local agent = world:spawn(ai.brain { name = "subject", memory = { calm = true }, run = ai.layers {
    { when = "calm", run = ai.script(function(self) self:log("begin") self:run(nap) end) },
    {},
  } })
  for _, calm in { true, false, true } do
    agent.calm = calm
    world:tick(0.1)
  end
  expect(world:log(), { "begin", "+nap", "-nap interrupted", "begin", "+nap" })
end)

test("nothing more of a script runs once it has asked for another state", function(world)
  local leave = ai.script(function(self)
    self:go("b")
    self:wait_until("true")
    self:log("too late")
  end)
  local agent = spawn(world, ai.machine { initial = "a", states = { a = { run = leave }, b = {} } })
  expect(through_saves(world, 0.1, 2), {})
  expect(world:active(agent), { "main", "b" })
end)

test("why tells the line, the wait and the locals", function(world)
  local agent = spawn(world, ai.script(function(self)
    local names = { "a" }
    self:run(burst, 3)
    self:wait_for(names[1], 2)
  end))
  world:tick(0.2, 4)
  says(world:why(agent, "main"), "waits at line 32 for another 0.4 s, run from ")
  says(world:why(agent, "main"), 'with names = { "a" }, count = 3, i = 2')
  world:tick(0.2, 7)
  says(world:why(agent, "main"), "for the message `a`, for at most another 1.5 s")
end)

local endless
endless = ai.script(function(self) self:run(endless) end)
local unknown = ai.wait(1)
local function wait_in_helper(agent) agent:wait(1) end -- gumption: allow misplaced-wait

for part, script in {
  ["cannot keep `f` over this wait: a function cannot be saved"] = ai.script(function(self)
    local f = math.sin
    self:wait(1)
    f(1)
  end),
  ["cannot keep `t` over this wait: a function is not plain data"] = ai.script(function(self)
    local t = { print }
    self:wait(1)
    return t
  end),
  ["cannot keep an iterator of your own"] = ai.script(function(self)
    for _ in function() return 1 end do self:wait(1) end
  end),
  ["`self:wait` waits, which only a script can"] = ai.script(function(self) wait_in_helper(self) end),
  ["a script cannot be called"] = ai.script(function(self) burst(self, 1) end),
  ["the limit `call_depth`"] = endless,
  ["the limit `steps_per_callback`"] = ai.script(function(self) while true do self:run(burst, 0) end end),
  ["the time to wait is nil"] = ai.script(function(self) self:wait(({}).rest) end),
  ["must be at least 0, not -1"] = ai.script(function(self) self:wait(-1) end),
  ["the timeout must be a number"] = ai.script(function(self) self:wait_for("x", "long") end),
  ["takes 1 argument, but got 2"] = ai.script(function(self) self:wait(table.unpack { 1, 2 }) end),
  ["only a script takes arguments"] = ai.script(function(self) self:run(unknown, 1) end),
  ["takes only a script or a behaviour that this script names"] = ai.script(function(self) self:run({}) end),
  ["a script ends when it returns"] = ai.script(function() return ai.RUNNING end),
} do
  test(`a script fails with: {part}`, function(world)
    spawn(world, script)
    world:tick(0.1)
    says(world:errors()[1], part)
  end)
end

test("a brain is refused if its script needs what it lacks", function()
  local function make(script) return ai.brain { name = "subject", run = script } end
  raises("unknown key `redy`", make, ai.script(function(self) self:wait_until("redy") end))
  raises("needs a `body`", make, ai.script(function(self) self:move_to(V(1, 1)) end))
  raises("`support.dsh` is no script or behaviour", make, ai.script(function(self) self:run(support.dsh) end))
  raises("a script must be a function", make, ai.script(3))
end)
