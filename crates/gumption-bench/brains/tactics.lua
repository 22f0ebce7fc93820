local RADIUS, LONGEST = 8.5, 24

local function seeker(name, run)
  return ai.brain { name = name, body = {}, memory = { threat = vector.zero, spot = vector.zero }, run = run }
end

local pick = seeker("pick", ai.pick {
  as = "spot", radius = RADIUS, where = "not line_of_sight(place, threat)",
  considerations = { { input = "path_length(position, place)", range = { LONGEST, 0 } } },
})

local by_hand = seeker("function", function(self)
  local here, threat, least = self.position, self.threat, math.huge
  for y = -8, 8 do
    for x = -8, 8 do
      local place = here + vector.create(x, y)
      if x * x + y * y <= RADIUS * RADIUS and not self:is_wall(place) and not self:line_of_sight(place, threat) then
        local length = self:path_length(place)
        if length < least then self.spot, least = place, length end
      end
    end
  end
end)

local job = ai.brain { name = "job", memory = { urgency = 0 } }

local worker = ai.brain {
  name = "worker",
  world = { jobs = {} },
  memory = { job = ai.agent },
  run = ai.utility {
    { each = "world.jobs", as = "job", claim = "job", run = ai.wait(), considerations = { { input = "job.urgency" } } },
  },
}

return { pick, by_hand, job, worker }
