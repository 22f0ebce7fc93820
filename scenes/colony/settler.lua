-- A settler uses every kind of chooser, each for what it is best at:
--   a machine for the stages of a life, lanes to talk while walking, utility to weigh needs against work,
--   a planner to get the work done (work.lua), and trees for the steps.

local work = require("./work")

-- A need counts for little until it is past half, and then soon outweighs work.
local function need(key)
  return { { name = key, input = key, range = { 0, 100 }, curve = ai.curve.logistic { midpoint = 0.6 } } }
end

local function refresh(name, key, tag, seconds)
  return ai.sequence {
    name = name,
    considerations = need(key),
    commit = true, -- Or two needs that rise together would turn the settler round half way.
    ai.seek { tags = tag, within = 1.5 },
    ai.wait(seconds),
    ai.set(`{key} = 0`),
  }
end

local sleep = ai.sequence {
  name = "sleep",
  considerations = need("tiredness"),
  commit = true,
  claim = "bed",
  on_exit = function(self) self.awake = true end,
  ai.seek { tags = "bed", as = "bed" },
  ai.set("awake = false"),
  { name = "dream", run = ai.wait("config.sleep_time") },
  ai.set("tiredness = 0"),
}

local choose = ai.utility {
  every = 2, -- Needs change slowly, so there is no call to score them more often.
  refresh("eat", "hunger", "bush", 3),
  refresh("drink", "thirst", "well", 2),
  sleep,
  { name = "work", weight = "config.diligence", run = work },
  { name = "idle", weight = 0.01, run = ai.wait("random(1, 3)") }, -- For one who is walled in.
}

local function greet(self)
  local neighbour = self:nearest(2, "settler")
  if not (neighbour and neighbour.awake) then
    return false
  end
  self:send(neighbour, "greeting")
end

local talk = ai.sequence {
  name = "talk",
  lanes = { "voice" },
  start = "loneliness > 50",
  when = "awake",
  { name = "greet", run = greet },
  ai.wait(3),
  ai.set("loneliness = 0; world.talks += 1"),
}

local function meter(rate)
  return ai.meter { rate = rate, min = 0, max = 100 }
end

return ai.brain {
  name = "settler",
  every = 0.25, -- Bodies still move on every tick; only the thinking is spread out.
  body = { speed = "config.speed", radius = 0.25, tags = "settler" },
  config = { population = 5000, speed = 2.5, diligence = 0.5, sleep_time = 12, stay = 3600 },
  memory = {
    hunger = meter(0.7),
    thirst = meter(0.9),
    tiredness = meter(0.4),
    loneliness = meter(1),
    time_left = ai.meter { start = 3600, rate = -1, min = 0 },
    awake = true,
    bed = ai.agent,
    spot = vector.zero,
  },
  world = { talks = 0, departures = 0 },
  look = {
    icon = "settler",
    color = "teal",
    size = 0.9,
    badge = "carrying",
    bars = {
      { key = "hunger", color = "red" },
      { key = "thirst", color = "blue" },
      { key = "tiredness", color = "purple" },
    },
    when = {
      { key = "awake", is = false, icon = "sleep", color = "purple" },
      { running = "talk", icon = "chat", color = "yellow" },
      { key = "job", is = "carpenter", color = "orange" },
      { key = "job", is = "smith", color = "blue" },
    },
  },
  on = { greeting = function(self) self.loneliness -= 25 end },

  run = ai.machine {
    initial = "arriving",
    states = {
      -- Each looks around for a different time, so that the colony does not ask for all its paths in one tick.
      arriving = { run = ai.wait("random(0, 4)"), transitions = { { to = "living", result = "success" } } },

      living = {
        run = ai.actions {
          lanes = { "voice", "legs" },
          talk,
          { name = "go about", lanes = { "legs" }, run = choose },
        },
        on = {
          feast = function(self, place)
            local angle = math.random() * 2 * math.pi
            self.spot = place + vector.create(math.cos(angle), math.sin(angle)) * math.random(2, 4)
          end,
        },
        transitions = { { to = "feasting", on = "feast" }, { to = "leaving", when = "time_left == 0 and awake" } },
      },

      feasting = {
        run = ai.sequence { ai.move_to("spot"), ai.wait("random(6, 10)"), ai.set("hunger = 0; loneliness = 0") },
        transitions = { { to = "living", result = "success" }, { to = "living", result = "failure" } },
      },

      leaving = {
        run = ai.sequence {
          ai.optional(ai.seek { tags = "gate" }),
          ai.set("world.departures += 1"),
          function(self) self:remove() end,
        },
      },
    },
  },
}
