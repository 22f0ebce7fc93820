-- One of a squad of four. Two at a time flank and fire, while the others keep their heads down.
local V = vector.create

local function call_out(words)
  return function(self)
    self.saying = words
    self:send(self, "quiet", nil, 1.5)
  end
end

local function shoot(self)
  if not self.enemy then return false end
  self:noise(5, "shot")
  if math.random() < self.config.accuracy then self:send(self.enemy, "hit", 1) end
end

local near = { name = "near", input = "path_length(position, place)", range = { 16, 0 } }
local safe = { name = "safe", input = 'influence("danger", place)', range = { 1, 0 } }

local attack = ai.sequence {
  call_out("Flanking!"),
  ai.pick { name = "flank", as = "spot", around = "last_seen", inner = 4, radius = 7, reserve = 4,
    where = "line_of_sight(place, last_seen)", considerations = { near, safe } },
  ai.move_to("spot"),
  ai.look_at("last_seen"),
  ai.loop { name = "fire", times = 5, ai.sequence { shoot, ai.wait(0.4) } },
  call_out("Reloading!"),
}

local hide = ai.sequence {
  ai.pick { name = "cover", as = "spot", radius = 7, reserve = 1.5,
    where = "not line_of_sight(place, last_seen)", considerations = { near, safe } },
  ai.move_to("spot"),
  ai.look_at("last_seen"),
  ai.wait(2),
}

local search = ai.sequence {
  call_out("Spread out!"),
  ai.pick { name = "where to look", as = "spot", around = "last_seen", radius = 6, spacing = 2, top = 4, reserve = 3,
    considerations = { { name = "unseen", input = "line_of_sight(position, place)", range = { 2, 0 } } } },
  ai.move_to("spot"),
  ai.wait(1),
}

-- The most senior of those who are left leads.
local find_leader = ai.pick { as = "leader", among = "mates", where = "place.rank < rank",
  considerations = { { input = "place.rank", range = { 5, 0 } } } }

return ai.brain {
  name = "soldier",
  config = { accuracy = 0.3, march = 2, run = 4 },
  memory = {
    health = ai.meter { start = 5, min = 0, max = 5 },
    rank = 1, mates = {}, leader = ai.agent, spot = vector.zero, saying = "",
    enemy = ai.agent, foe = ai.agent, last_seen = vector.zero, alarm = ai.meter { rate = -1, min = 0 },
  },
  slots = { wing = { V(-1.3, 1.3), V(-1.3, -1.3), V(-2.6, 0) } },
  body = {
    radius = 0.35, speed = "if alarm > 0 or rank > 1 then config.run else config.march", tags = "soldier",
    sight = { tags = "player", range = 10, angle = math.rad(200), near = 3, as = "enemy" },
  },
  look = { icon = "guard", color = "red", label = "saying", bars = { "health" }, when = { { running = "fire", color = "orange" } } },
  on = {
    contact = function(self, seen) self.foe, self.last_seen, self.alarm = seen.who, seen.at, 20 end,
    quiet = function(self) self.saying = "" end,
    hit = function(self, damage, shooter)
      self.health -= damage
      self:send(self, "contact", { who = shooter, at = shooter.position })
      if self.health == 0 then self:remove() end
    end,
  },
  run = ai.parallel {
    ai.layers {
      { name = "report", when = "enemy ~= nil", run = ai.script(function(self)
        if self.alarm < 14 then call_out("Contact!")(self) end
        for _, mate in self.mates do
          if ai.alive(mate) then self:send(mate, "contact", { who = self.enemy, at = self.enemy.position }) end
        end
        self:wait(0.5)
      end) },
      {},
    },
    ai.layers {
      { name = "attack", start = "alarm > 14", claim = { key = "foe", slot = "attacker" }, cooldown = 3, run = attack },
      { name = "hide", when = "alarm > 14", run = hide },
      { name = "search", when = "alarm > 0", run = search },
      { name = "follow", claim = { key = "leader", slot = "wing" }, run = ai.sequence { find_leader, ai.follow("leader") } },
      { name = "lead", run = ai.wander { radius = 12 } },
    },
  },
}
