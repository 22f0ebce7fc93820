-- The brain that every host runs. It uses each way in which a game and a brain talk.

local rounds = ai.utility {
  { name = "walk", weight = 0.5, run = ai.sequence {
    ai.act("walk", { effort = 1, to = ai.value("post") }),
    ai.wait("random(0.25, 1)"),
  } },
  { name = "rest", considerations = { { input = "fatigue", range = { 0, 10 } } }, run = ai.sequence {
    ai.act("sit", { effort = 0.5 }),
    ai.set("fatigue = 0"),
  } },
}

local fight = ai.planner {
  goals = { { name = "strike", pre = "armed", post = "blows += 1",
    run = ai.act("strike", { effort = ai.value("config.strength + blows") }) } },
  tasks = { { name = "draw", post = "armed = true", run = ai.act("draw", { effort = 2 }) } },
}

local duty = ai.machine {
  initial = "watch",
  states = {
    watch = { run = ai.loop { node = rounds }, transitions = {
      { to = "fight", when = "threat > 0.5" },
      { to = "search", on = "alarm" },
    } },
    search = { run = ai.act("search", { effort = 3 }), transitions = {
      { to = "fight", when = "threat > 0.5" },
      { to = "watch", after = 1 },
    } },
    fight = {
      on_enter = function(self)
        self:broadcast("alarm", self.threat)
        self:emit("shout", { loudness = math.random(10) })
      end,
      run = ai.loop { node = fight },
      transitions = { { to = "watch", when = "threat < 0.25" } },
    },
  },
}

return ai.brain {
  name = "sentry",
  config = { strength = 4 },
  world = { effort = 0, night = 0 },
  memory = {
    health = 100,
    threat = 0,
    blows = 0,
    armed = false,
    post = vector.create(0, 0, 0),
    fatigue = ai.meter { rate = 2, min = 0, max = 10 },
  },
  on = {
    hit = function(self, damage) self.health -= host.armour(damage) + self.world.night end,
  },
  run = ai.layers {
    { name = "flee", start = "health < 30", done = "health > 60", run = ai.act("flee", { effort = 5 }) },
    { name = "duty", run = duty },
  },
}
