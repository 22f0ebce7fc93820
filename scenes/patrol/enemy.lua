-- The base brain. Every kind of enemy has these states, and differs from it only in what it overrides.

local function next_stop(self)
  self.stop = self.stop % #self.route + 1
end

local look_around = ai.loop {
  name = "look around",
  times = 3,
  node = ai.sequence {
    ai.look_at("position + vector.create(math.cos(heading + 2), math.sin(heading + 2))"),
    ai.wait(0.4),
  },
}

local patrol = {
  on_enter = function(self) self.pace = self.config.walk end,
  run = ai.loop {
    node = ai.sequence { ai.optional(ai.move_to("route[stop]")), ai.wait("random(0.5, 1.5)"), next_stop },
  },
  transitions = {
    { to = "fight", when = "target ~= nil" },
    { to = "investigate", when = "suspicion > 0" },
  },
}

-- `lead` is a plain key, so a new noise or call turns the walk towards it.
local investigate = {
  on_enter = function(self) self.pace = (self.config.walk + self.config.run) / 2 end,
  run = ai.sequence {
    ai.optional(ai.move_to("lead", { within = 1 })),
    ai.use_up("suspicion"),
    ai.optional { when = "suspicion == 0", run = look_around },
  },
  transitions = {
    { to = "fight", when = "target ~= nil" },
    { to = "patrol", result = "success" },
  },
}

local strike = {
  name = "strike",
  run = function(self)
    self:send(self.target, "hit", self.config.damage)
  end,
}

local lost_sight = { to = "search", when = "target == nil" }

local fight = ai.machine {
  initial = "chase",
  on_enter = function(self)
    self.pace = self.config.run
    self:broadcast_within(self.config.shout, "help", self.last_seen)
  end,
  on = {
    -- Answered by a state: whoever is fighting has no time for the calls of others.
    help = function() end,
  },
  states = {
    chase = {
      run = ai.loop {
        node = ai.sequence { ai.optional(ai.move_to("target")), ai.optional(ai.look_at("target")), ai.wait(0.1) },
      },
      transitions = { lost_sight, { to = "attack", when = "distance(position, last_seen) <= config.reach" } },
    },
    attack = {
      run = ai.loop { node = ai.sequence { ai.look_at("target"), ai.wait(0.6), strike } },
      transitions = { lost_sight, { to = "chase", when = "distance(position, last_seen) > config.reach + 0.5" } },
    },
    search = {
      run = ai.sequence { ai.optional(ai.move_to("last_seen")), look_around },
      transitions = { { to = "chase", when = "target ~= nil" } },
    },
  },
  transitions = { { to = "patrol", when = "certainty == 0" } },
}

local hurt = {
  transitions = { { to = ai.PREVIOUS, after = 1.5 } },
}

local function suspect(self, place)
  self.lead = place
  self.suspicion = 1
end

return ai.brain {
  name = "enemy",
  config = { walk = 1.5, run = 3.5, sight = 7, view = 90, reach = 1, damage = 1, shout = 12 },
  memory = {
    route = {},
    stop = 1,
    pace = 0,
    -- What sight writes.
    target = ai.agent,
    last_seen = vector.zero,
    certainty = 0,
    -- What hearing writes.
    lead = vector.zero,
    suspicion = 0,
  },
  body = {
    radius = 0.3,
    speed = "pace",
    turn_rate = math.rad(300),
    tags = "enemy",
    sight = {
      tags = "intruder",
      range = "config.sight",
      angle = "math.rad(config.view)",
      near = 1,
      as = "target",
      at = "last_seen",
      certainty = "certainty",
      fade = 5,
    },
    hearing = { at = "lead", certainty = "suspicion", fade = 4 },
  },
  on = {
    -- Answered by the base brain, for every kind and in every state that does not answer for itself.
    help = suspect,
    hit = function(self, _, attacker)
      if attacker then
        suspect(self, attacker.position)
      end
    end,
  },
  run = ai.machine {
    initial = "patrol",
    any = { { to = "hurt", on = "hit" } },
    states = { patrol = patrol, investigate = investigate, fight = fight, hurt = hurt },
  },
}
