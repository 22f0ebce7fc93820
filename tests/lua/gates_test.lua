local support = require("./support")
local busy, once, say, spawn, traced = support.busy, support.once, support.say, support.spawn, support.traced

test("a lapsed when interrupts innermost first and siblings last to first, and the parent sees failure", function(world)
  local agent = spawn(world, { ok = true }, ai.selector {
    ai.parallel(traced("both", { when = "ok", busy("a"), traced("b", { run = busy("inner") }) })),
    busy("fallback"),
  })
  world:tick(1)
  world:log()
  agent.ok = false
  world:tick(1)
  expect(world:log(), { "-inner interrupted", "-b interrupted", "-a interrupted", "-both interrupted", "+fallback" })
end)

test("done that holds on entry succeeds without running the body", function(world)
  spawn(world, { full = true }, once(traced("eat", { done = "full", on_update = say("update"), run = say("run") })))
  world:tick(1)
  expect(world:log(), { "+eat", "-eat success" })
end)

test("done interrupts the running body and succeeds", function(world)
  local agent = spawn(world, { full = false }, once(traced("eat", { done = "full", run = busy("chew") })))
  world:tick(1)
  agent.full = true
  world:tick(1)
  expect(world:log(), { "+eat", "+chew", "-chew interrupted", "-eat success" })
end)

test("done repeats a body that succeeds, keeping its data, but not one that fails", function(world)
  spawn(world, {}, once(traced("count", {
    done = false,
    data = { n = 0 },
    run = function(self)
      self.data.n += 1
      self:log(tostring(self.data.n))
      return self.data.n < 3
    end,
  })))
  world:tick(1, 5)
  expect(world:log(), { "+count", "1", "2", "3", "-count failure" })
end)

test("the choice is not reconsidered after the old behaviour's exit closes the new one's start", function(world)
  local agent = spawn(world, { alarm = false }, ai.layers {
    busy("react", { start = "alarm" }),
    { name = "idle", on_exit = function(self) self.alarm = false end },
  })
  world:tick(1)
  agent.alarm = true
  world:tick(1, 2)
  expect(world:active(agent), { "react" })
end)

test("on_update that ends the behaviour interrupts its run", function(world)
  local agent = spawn(world, { stop = false }, once(traced("outer", {
    on_update = function(self)
      if self.stop then return true end
    end,
    run = busy("inner"),
  })))
  world:tick(1)
  agent.stop = true
  world:tick(1)
  expect(world:log(), { "+outer", "+inner", "-inner interrupted", "-outer success" })
end)

test("a commitment deep down holds off every kind of chooser above", function(world)
  local agent = spawn(world, { alarm = false }, ai.selector {
    busy("branch", { when = "alarm" }),
    ai.layers {
      busy("layer", { when = "alarm" }),
      ai.utility {
        name = "options",
        busy("option", { weight = 9, when = "alarm" }),
        ai.machine {
          initial = "work",
          any = { { to = "other", when = "alarm" } },
          states = {
            other = traced("other"),
            work = { run = ai.actions {
              busy("item", { when = "alarm" }),
              ai.sequence { traced("swing", { commit = true, run = ai.wait(3) }), ai.wait() },
            } },
          },
        },
      },
    },
  })
  world:tick(1)
  agent.alarm = true
  world:tick(1, 2)
  expect(world:log(), { "+swing" })
  world:tick(1)
  expect(world:log(), { "-swing success", "+branch" })
end)

test("start is checked only on entry", function(world)
  spawn(world, { mana = 10 }, ai.sequence { start = "mana >= 10", ai.set("mana -= 10"), ai.wait(0.2), say("fireball") })
  world:tick(0.1, 9)
  expect(world:log(), { "fireball" })
end)

test("a committed step protects the branch around it", function(world)
  local agent = spawn(world, { enemy = false }, ai.selector {
    busy("fight", { when = "enemy" }),
    ai.sequence { traced("vault", { commit = true, run = ai.wait(0.2) }), ai.wait() },
  })
  world:tick(0.1)
  agent.enemy = true
  world:tick(0.1, 3)
  expect(world:log(), { "+vault", "-vault success", "+fight" })
end)
