local support = require("./support")
local say, spawn, traced = support.say, support.spawn, support.traced

test("a removed agent's act is cancelled, and its on_exit may still send", function(world)
  local friend = spawn(world, {}, { run = ai.wait(), on = { bye = say("heard") } })
  local agent = world:spawn(ai.brain {
    name = "leaver",
    memory = { friend = ai.agent },
    on_exit = function(self) self:send(self.friend, "bye") end,
    run = ai.act("walk"),
  }, { friend = friend })
  world:tick(1)
  world:commands()
  world:remove(agent)
  world:tick(1)
  expect({ world:commands()[1].kind, world:log() }, { "cancel", {} })
  world:tick(1)
  expect(world:log(), { "heard" })
end)

test("an agent removed before its first tick never enters or exits", function(world)
  world:remove(world:spawn(ai.brain(traced("brief"))))
  world:tick(1, 2)
  expect(world:log(), {})
end)

test("an agent that removes itself is wound down, and handles to it read nil", function(world)
  local doomed = spawn(world, {}, ai.machine { initial = "a", states = {
    a = traced("a", { on_update = function(self) self:remove() end, run = ai.act("dig") }),
  } })
  local watcher = world:spawn(ai.brain { name = "watcher", memory = { friend = ai.agent } }, { friend = doomed })
  world:tick(0.1)
  world:send(doomed, "hello")
  world:tick(0.1)
  expect(world:log(), { "+a", "-a interrupted" })
  local commands = world:commands()
  expect({ #commands, commands[1].kind, commands[2].kind }, { 2, "start", "cancel" })
  world:spawn(ai.brain { name = "newcomer" })
  expect(watcher.friend, nil)
end)
