-- The scene of the sample files beside it. It uses every kind of state that a save holds. Do not edit it.
local crate = ai.brain { name = "crate", body = { tags = { "crate" } } }

local porter = ai.brain {
  name = "porter",
  body = { speed = 2 },
  config = { patience = 1 },
  world = { delivered = 0 },
  memory = {
    tiredness = ai.meter { rate = 0.05, min = 0, max = 1 },
    carrying = false,
    target = ai.agent,
    home = vector.create(0, 0, 0),
    title = "porter",
    notes = {},
  },
  on = { praise = function(self, data, sender) self.notes = { data, by = sender } end },
  run = ai.machine {
    initial = "wake",
    states = {
      wake = { run = ai.wait("random(0, 1)"), transitions = { { to = "work", result = "success" } } },
      work = {
        transitions = { { to = "wake", after = 60 } },
        run = ai.parallel {
          ai.loop { { cooldown = 0, run = ai.act("hum", { pitch = ai.value("tiredness") }) } },
          ai.layers {
            { name = "slack", run = ai.check("tiredness > 2") },
            {
              name = "haul",
              run = ai.planner {
                goals = { { name = "deliver", pre = "carrying", run = ai.sequence {
                  ai.move_to("home"),
                  ai.set("carrying = false; world.delivered += 1"),
                } } },
                tasks = { { name = "fetch", post = "carrying = true", run = ai.sequence {
                  ai.seek { tags = { "crate" }, as = "target" },
                  { claim = "target", data = { lifts = 0 }, run = ai.wait(1) },
                  function(self) self:send(self, "praise", "well lifted", 5) end,
                } } },
              },
            },
          },
        },
      },
    },
  },
}

local warden = ai.brain {
  name = "warden",
  body = {
    speed = 1,
    turn_rate = 0.2,
    sight = { tags = "crate", range = 6, all = "in_sight", who = "noticed" },
    hearing = { at = "noise_at", certainty = "alarm", what = "noise" },
  },
  memory = {
    in_sight = {},
    noticed = ai.agent,
    favourite = ai.agent,
    alarm = 0,
    noise = "",
    noise_at = vector.zero,
    luck = 0,
  },
  on = { roll = function(self) self.luck += host.roll() end },
  run = ai.parallel {
    ai.utility {
      every = 2,
      { name = "sulk", weight = 2, run = ai.check("runs_since('sulk') < 0") },
      { name = "stare", each = "in_sight", as = "favourite", timeout = 50, run = ai.look_at("favourite") },
    },
    ai.selector {
      { name = "listen", when = "alarm > 0.9 and time_since('listen') > 1", run = ai.wait(0.25) },
      ai.machine { initial = "rest", history = true, states = {
        rest = { transitions = { { to = "rounds", after = 0.25 } } },
        rounds = {
          transitions = { { to = ai.PREVIOUS, on = "dismiss" } },
          run = ai.loop { times = 9, ai.retry { attempts = 3, ai.round_robin { ai.random { ai.move_to(vector.create(7, 3, 0)) } } } },
        },
      } },
    },
    ai.actions { { name = "note", run = ai.sequence { ai.wait(0.5), ai.use_up("noticed"), ai.wait() } } },
  },
}

return ai.scene {
  name = "sample",
  grid = ai.grid { width = 8, height = 4 },
  brains = { porter, crate, warden },
  tools = { { name = "drop", use = function(world, place) world:spawn(crate, { position = place }) end } },
  on_start = function(world)
    world:set_config(porter, "patience", 2)
    for y = 0, 2 do
      world:spawn(crate, { position = vector.create(2 + 2 * y, y, 0) })
      world:set_every(world:spawn(porter, { position = vector.create(0, y, 0) }), y / 4)
    end
    world:remove(world:spawn(crate))
  end,
}
