-- The resident lives by subsumption: the most pressing need suppresses the others, and any need suppresses pottering.

-- Uses the thing underfoot: an item once, and a fixture until something more pressing comes up.
local function use(self, dt)
  local thing = self.target
  if not thing then
    return -- It has just been erased.
  end
  local need, amount = thing.config.need, thing.config.amount
  if ai.has_tag(thing, "fixture") then
    self[need] -= amount * dt
    return ai.RUNNING
  end
  self[need] -= amount
  self:send(thing, "used")
end

-- Walks to the nearest thing with one of the tags and uses it. Walled in, it waits and tries again.
local function visit(tags)
  return ai.sequence {
    ai.retry {
      node = ai.seek { name = "walk", tags = tags, as = "target" },
      recover = { name = "wait", run = ai.wait(0.25) },
    },
    { name = "use", run = use },
    ai.wait(0.01), -- An item hears that it was used at the next tick, and must not be found again before then.
  }
end

local function need(name, key, sources)
  return {
    name = name,
    start = key .. " > 50",
    done = key .. " < 15",
    urgency = key,
    run = visit(sources),
  }
end

return ai.brain {
  name = "resident",
  body = { speed = "config.speed" },
  config = { speed = 4 },
  memory = {
    hunger = ai.meter { start = 45, rate = 1.2, min = 0, max = 100 },
    thirst = ai.meter { start = 30, rate = 1.6, min = 0, max = 100 },
    tiredness = ai.meter { start = 25, rate = 0.8, min = 0, max = 100 },
    target = ai.agent,
  },
  look = {
    icon = "person",
    color = "teal",
    bars = {
      { key = "hunger", color = "red", mark = 50 },
      { key = "thirst", color = "blue", mark = 50 },
      { key = "tiredness", color = "purple", mark = 50 },
    },
  },
  run = ai.layers {
    margin = 25,
    need("eat", "hunger", { "food", "fridge" }),
    need("drink", "thirst", { "water", "sink" }),
    need("sleep", "tiredness", { "caffeine", "bed" }),
    { name = "potter", run = visit("fixture") },
  },
}
