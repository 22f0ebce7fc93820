local V = vector.create

-- Each trip ends somewhere in one of these: the street, the lower platform or the gallery.
local ZONES = {
  { corner = V(2, 0, 2), size = V(30, 0, 86) },
  { corner = V(100, 0, 2), size = V(38, 0, 86) },
  { corner = V(95, 5, 2), size = V(43, 0, 86) },
}

local people = {}

-- `who` is an agent or the world.
function people.spot_in(who, zone)
  while true do
    local spot = who:locate(ZONES[zone].corner + ZONES[zone].size * V(math.random(), 0, math.random()))
    -- The floor inside a kiosk is ground too, but no way leads there.
    if spot and who:can_reach(ZONES[zone].corner, spot) then
      return spot
    end
  end
end

local next_trip = function(self)
  self.zone = (self.zone + (if math.random() < 0.5 then 0 else 1)) % 3 + 1
  self.goal = people.spot_in(self, self.zone)
end

people.traveller = ai.brain {
  name = "traveller",
  body = { speed = "pace", radius = 0.28 },
  memory = { goal = vector.zero, zone = 1, pace = 1.4 },
  world = { trips = 0, blocked = 0 },
  look = { color = "blue" },
  on = {
    stuck = function(self, why)
      self.world.blocked += if why == "blocked" then 1 else 0
    end,
  },
  run = ai.sequence {
    { name = "choose", run = next_trip },
    ai.retry {
      { name = "travel", run = ai.move_to("goal", { within = 1 }) },
      recover = { name = "wait for a way", run = ai.wait(2) },
    },
    ai.set("world.trips += 1"),
    { name = "linger", run = ai.wait("random(2, 12)") },
  },
}

-- Only porters know the ladder.
people.porter = ai.brain {
  name = "porter",
  extends = people.traveller,
  body = {
    speed = 2,
    radius = 0.3,
    priority = 1,
    links = { ladder = { name = "take hold", run = ai.sequence { ai.wait(1), ai.set("world.climbs += 1") } } },
  },
  world = { climbs = 0 },
  look = { icon = "person", color = "orange" },
}

people.gatekeeper = ai.brain {
  name = "gatekeeper",
  config = { travellers = 2000, porters = 12 },
  run = ai.sequence { ai.wait(20), ai.act("close"), ai.wait(20), ai.act("open") },
}

return people
