-- The world of the `save` and `recording` targets: a grid, bodies, both senses, every chooser, and searches that the
-- targets' small budgets leave half done.
local crate = ai.brain { name = "crate", body = { tags = "crate" } }

local porter = ai.brain {
  name = "porter",
  body = { speed = 3, turn_rate = 4, tags = "porter" },
  config = { patience = 1 },
  world = { delivered = 0 },
  memory = {
    tiredness = ai.meter { rate = 0.05, min = 0, max = 1 },
    carrying = false, rope = 0, load = ai.agent, home = vector.zero, title = "porter", notes = {},
  },
  on = { praise = function(self, data, sender) self.notes = { data, by = sender } end },
  run = ai.planner {
    budget = 2,
    goals = {
      { name = "deliver", pre = "carrying", run = ai.sequence {
        ai.move_to("home"),
        ai.set("carrying = false; rope = 0; world.delivered += 1"),
      } },
      { name = "rest", considerations = { { input = "tiredness" } }, run = ai.wait("config.patience") },
    },
    tasks = {
      { name = "twist", post = "rope += 1" },
      { name = "tie", run = ai.wait(0.25) },
      { name = "lift", run = { claim = "load", data = { lifts = 0 }, run = ai.sequence {
        ai.seek { tags = "crate", as = "load" },
        function(self)
          self:noise(9, "thud")
          self:send(self, "praise", "well lifted", 2)
        end,
      } } },
      { name = "fetch", pre = "rope >= 3", post = "carrying = true", methods = { { "tie", "lift" } } },
    },
  },
}

local watch = ai.actions {
  lanes = { "eyes", "voice" },
  { name = "stare", when = "suspect ~= nil", lanes = { "eyes" }, run = ai.look_at("suspect") },
  { name = "mutter", lanes = { "voice" }, run = ai.round_robin {
    ai.retry { attempts = 2, recover = ai.wait(0.25), ai.act("hum", { pitch = ai.value("certainty") }) },
    ai.random { ai.wait("random(0, 1)"), ai.invert(ai.wait(0.5)) },
  } },
}

local prowl = ai.utility {
  { name = "tail", each = "crowd", as = "quarry", weight = 0.8, timeout = 2, run = ai.move_to("quarry", { within = 1 }) },
  { name = "roam", weight = 0.5, cooldown = 1, run = ai.selector {
    ai.move_to(vector.create(4, 1)),
    ai.loop { times = 2, ai.move_to(vector.create(9, 0)) },
  } },
}

local guard = ai.brain {
  name = "guard",
  memory = { suspect = ai.agent, quarry = ai.agent, crowd = {}, certainty = 0, noise = 0, noise_at = vector.zero },
  body = {
    speed = 2,
    sight = { tags = "porter", range = 6, angle = 4, as = "suspect", all = "crowd", certainty = "certainty", every = 0.3 },
    hearing = { at = "noise_at", certainty = "noise" },
  },
  run = ai.machine {
    initial = "doze",
    history = true,
    any = { { to = "doze", on = "relief" } },
    states = {
      doze = { run = ai.wait(0.5), transitions = { { to = "duty", result = "success" } } },
      duty = {
        transitions = { { to = ai.PREVIOUS, after = 20 } },
        run = ai.parallel {
          watch,
          ai.layers {
            { name = "look", start = "noise > 0", run = ai.sequence { ai.use_up("noise"), ai.move_to("noise_at") } },
            { name = "prowl", run = prowl },
          },
        },
      },
    },
  },
}

return ai.scene {
  name = "yard",
  grid = ai.grid { text = [[
    ...#......
    .#.#.##.3.
    .#...#..#.
    ...2...#..
  ]] },
  brains = { porter, guard, crate },
  tools = { { name = "wall", use = function(world, cell) world:set_wall(cell) end } },
  on_start = function(world)
    world:set_config(porter, "patience", 2)
    for y = 0, 1 do
      world:spawn(crate, { position = vector.create(6 + 3 * y, 2 * y) })
      world:set_every(world:spawn(porter, { position = vector.create(0, y) }), y / 2)
    end
    world:spawn(guard, { position = vector.create(2, 3), heading = 3 })
    world:remove(world:spawn(crate))
  end,
}
