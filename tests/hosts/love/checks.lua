local gumption = require("gumption")
local vector = gumption.vector

local count = 0

--- Each test gets a world with probe.lua loaded and one agent that has had its first tick.
local function test(name, body)
  local world = gumption.world { folder = "hosts" }
  world:load_script("probe.lua")
  local brain = world:brain("probe")
  local agent = world:spawn(brain)
  world:tick(0.125)
  local passed, failure = xpcall(body, debug.traceback, world, agent, brain)
  assert(passed, name .. ": " .. tostring(failure))
  count = count + 1
end

local function refused(words, action, ...)
  local succeeded, message = pcall(action, ...)
  assert(not succeeded and message:find(words, 1, true), message)
end

test("values of every type come back", function(world, agent, brain)
  world:set(agent, "bag", { "a\0é", false, who = agent, deep = { vector(1, 2, 3) }, [agent] = 5 })
  local bag = world:get(agent, "bag")
  world:get(agent)
  assert(bag[1] == "a\0é" and bag[2] == false and bag.who == agent and bag.deep[1].z == 3 and bag[agent] == 5)
  assert(world:call("probe.lua", "add", 1, 2) == 3 and world:call("probe.lua", "same") == nil)
  world:append(agent, "bag", "last")
  world:append_shared("jobs", agent)
  assert(world:get(agent, "bag")[3] == "last" and world:get_shared("jobs")[1] == agent)
  world:set_shared("alarm", true)
  world:set_config(brain, "reach", 5)
  assert(world:get_shared().alarm and world:get_config(brain, "reach") == 5 and world:look(brain).icon == "dog")
  assert(world:info().ticks == 1 and gumption.agent(tonumber(agent.id)) == agent and tostring(agent) == "agent 1")
end)

test("keys", function(world, agent, brain)
  local other = world:spawn(brain, { health = 5 })
  local home, friend = world:key(brain, "home", "vector"), world:key(brain, "friend", "agent")
  local awake, health = world:key(brain, "awake", "boolean"), world:key(brain, "health", "number")
  world:write(brain, home, { { x = 1, y = 2 }, vector(3, 4) })
  world:write({ other, agent }, friend, { agent, false })
  world:write({ other }, awake, { true })
  assert(world:read({ other }, home)[1].y == 4 and world:read(brain, health)[2] == 5 and world:read(brain, awake)[2])
  assert(world:read(brain, friend)[1] == false and world:read(brain, friend)[2] == agent and world:agents()[2] == other)
  world:set_brain(other, world:brain("idler"))
  world:set_every(other, 1)
  world:remove(agent)
  world:tick(0.125)
  assert(world:brain_of(other) == world:brain("idler") and not world:brain_of(agent) and #world:read(brain, home) == 0)
end)

test("commands, messages and logs", function(world, agent)
  world:set(agent, "awake", true)
  world:send(agent, "shout", "hey")
  world:broadcast("crash")
  world:tick(0.125)
  local shout, dig = unpack(world:commands())
  assert(shout.kind == "event" and shout.args == "hey" and not shout.ticket)
  assert(dig.kind == "start" and dig.agent == agent and dig.args.tools[2] == "pick")
  assert(world:active(agent)[1] == "work" and #world:plan(agent) == 1 and world:score(agent, "work") == 0.5)
  assert(world:why(agent, "work"):find("is running"))
  assert(world:finish(dig.ticket) == 1 and world:finish { dig.ticket } == 0)
  local line, crash = unpack(world:logs())
  assert(line.text == "shouting" and crash.level == "error" and crash.file == "probe.lua")
  assert(select(2, world:ask(agent, "echo")) and not select(2, world:ask(agent, "unheard")))
end)

test("host functions, also from hot loops and under a busy collector", function(world, agent)
  world:register("game", function(caller, given)
    collectgarbage("step", 20)
    return { caller, given.text .. "!" }
  end)
  for pass = 1, 2000 do
    local answer = world:ask(agent, "relay", { text = "pass " .. pass })
    assert(answer[1] == agent and answer[2] == "pass " .. pass .. "!")
  end
  world:register("game", function() world:tick(1) end)
  world:ask(agent, "relay")
  assert(world:logs()[1].text:find("middle of another call"))
end)

test("mistakes", function(world, agent, brain)
  local cycle = {}
  cycle.again = cycle
  refused("holds itself", world.set, world, agent, "bag", cycle)
  refused("a function cannot", world.set, world, agent, "bag", { print })
  refused("not UTF-8", world.set, world, agent, "title", "\255")
  refused("zero byte", world.get, world, agent, "health\0more")
  refused("expected an agent", world.get, world, brain, "health")
  refused("a table was given", world.spawn, world, agent)
  refused("1 agents but 2", world.write, world, { agent }, world:key(brain, "health", "number"), { 1, 2 })
  refused("checks.lua:", function() local _ = world:get(agent, "helth") end)
  refused("no such folder", gumption.world, { folder = "no such folder" })
  refused("unknown option `sead`", gumption.world, { sead = 1 })
  refused("unknown option `prot`", world.start_inspector, world, { prot = 1 })
  refused("from 0 to 255, not 256", world.set_grid, world, 2, 1, 4, { 1, 256 })
  refused("from 0 to 255, not 0.5", world.set_cell, world, 0, 0, 0.5)
  refused("a limit must be", world.set_limit, world, "steps_per_callback", -1)
  world:set_limit("agents", 1)
  refused("`agents`", world.spawn, world, brain)
  world:destroy()
  refused("living world", world.tick, world, 1)
end)

test("saves", function(world, agent)
  local hash, save, snapshot = world:hash(), world:save(), world:create_snapshot()
  world:set(agent, "health", 1)
  world:restore(snapshot, "keep")
  world:destroy_snapshot(snapshot)
  assert(world:hash() == hash)
  world:set(agent, "health", 2)
  assert(world:get(world:load_agent(world:save_agent(agent)), "health") == 2)
  world:load(save)
  world:start_recording()
  assert(world:hash() == hash and #world:recording() > 0)
  world:record_to("run.rec")
  local early = love.filesystem.getInfo("run.rec").size
  world:tick(0.1)
  assert(early > 0 and love.filesystem.getInfo("run.rec").size > early)
  world:stop_recording()
  love.filesystem.remove("run.rec")
end)

test("reloads and scenes", function(world, agent)
  assert(world:reload() == nil)
  world:put_file("probe.lua", "return (")
  assert(select(2, world:reload()):find("probe.lua:1"))
  world:put_file("probe.lua", "return ai.brain { name = 'probe', memory = { luck = 7 } }")
  assert(world:reload() and world:get(agent, "luck") == 7)
  world:put_file("scene.lua", [[
    return ai.scene { name = 'marks', memory = { x = 0 }, report = function(world) return world.memory.x end,
      tools = { { name = 'mark', use = function(world, cell) world.memory.x = cell.x end } } }]])
  world:load_scene("scene.lua")
  world:use_tool("mark", 3, 4)
  assert(world:report() == 3)
end)

test("bodies", function(world)
  assert(world:grid() == nil)
  world:set_grid(3, 2, 4, { 1, 0, 1, 1, 1, 1 })
  world:set_cell(0, 1, 9)
  assert(table.concat(world:grid().cells) == "101911")
  local walker = world:spawn(world:brain("walker"))
  local other = world:spawn(world:brain("walker"), { position = vector(2, 0) })
  world:tick(0.125)
  world:broadcast_within(vector(0, 0), 1, "go", vector(2, 0))
  world:noise(vector(0, 0), 9, "bang")
  world:tick(0.125)
  assert(world:path(walker)[4].x == 2 and world:get(other, "heard") == "bang" and not world:get(other, "seen"))
  assert(world:nearby({ x = 2, y = 0 }, 1, "walker")[1] == other and #world:nearby(vector(0, 0), 9) == 2)
  world:set_line_of_sight(function(from, _, observer) return observer == other and from.x == 2 end)
  world:set_game_movement(true)
  world:tick(0.125)
  assert(world:get(other, "seen") == walker and world:commands()[1].name == "move_to")
  world:set_line_of_sight(function() error("no rays") end)
  refused("no rays", world.tick, world, 0.125)
  world:set_line_of_sight(nil)
  world:tick(0.125)
end)

test("meshes", function(world)
  world:set_up("y")
  world:set_mesh {
    vertices = { vector(-2, 1, -2), vector(9, 1, -2), vector(9, 1, 2), vector(-2, 1, 2) },
    faces = { { 1, 2, 3, 4 } },
    areas = { gate = { box = { vector(3, 0, -2), vector(4, 2, 2) }, open = false } },
    links = { { from = vector(2, 1, 1), to = vector(5, 1, 1) } },
  }
  local walker = world:spawn(world:brain("walker"))
  world:tick(0.125)
  world:send(walker, "go", vector(7, 1, 0))
  world:tick(0.125)
  assert(world:path(walker)[2].x == 5 and not world:locate(vector(3.5, 1, 0)))
  world:set_area("gate", 1)
  assert(world:locate(vector(3.5, 2, 0)).y == 1)
  refused("names a vertex", world.set_mesh, world, { faces = { { 1, 2, 3 } } })
end)

test("a folder of the same name in the save directory adds to the game's scripts", function()
  local files = love.filesystem
  local function write(name, answer)
    assert(files.write("hosts/" .. name, ("return { add = function() return %d end }"):format(answer)))
  end
  assert(files.createDirectory("hosts"))
  write("mod.lua", 1)
  local world = gumption.world { folder = "hosts" }
  assert(world:call("probe.lua", "add", 1, 2) == 3 and world:call("mod.lua", "add") == 1 and not world:reload())
  write("mod.lua", 2)
  write("probe.lua", 7)
  assert(world:reload() and world:call("mod.lua", "add") == 2 and world:call("probe.lua", "add", 1, 2) == 7)
  assert(files.remove("hosts/probe.lua"))
  assert(world:reload() and world:call("probe.lua", "add", 1, 2) == 3)
  world:put_file("mod.lua", "return { add = function() return 9 end }")
  assert(world:reload() and world:call("mod.lua", "add") == 9)
  assert(files.remove("hosts/mod.lua") and files.remove("hosts"))
end)

test("the inspector serves its page", function(world)
  local url = world:start_inspector { token = "a-token-of-some-length" }
  assert(url:find("a-token-of", 1, true) and require("socket.http").request(url):find("<html"))
  assert(world:update_inspector() == 1)
  world:stop_inspector()
  -- This one is left for the collector to stop.
  world:start_inspector()
end)

test("the module wraps every function of the C API", function()
  local source = love.filesystem.read("gumption/init.lua") .. love.filesystem.read("gumption/native.lua")
  for name in require("gumption.declarations"):gmatch("(gumption_[%w_]+)%(") do
    -- Other threads cannot call into LuaJIT.
    assert(name == "gumption_set_workers" or source:find(name .. "[\"(]"), name)
  end
end)

print(("LÖVE: %d tests passed"):format(count))
