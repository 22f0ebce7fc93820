-- A guard who walks a round, rests when tired, and catches the intruders that it sees.

local function choose_next_post(self)
  local post = self.post % #self.route + 1
  self.post = post
  self.goal = self.route[post]
end

local function catch(self)
  if self.intruder then
    self:send(self.intruder, "caught")
    self:log("Got you!")
    self.catches += 1
  end
end

return ai.brain {
  name = "guard",
  look = { icon = "guard", color = "blue", bars = { "tiredness" } },

  -- One value for all guards, which the inspector can tune while they run.
  config = { speed = 2.5, sight = 6 },

  -- Each guard has its own. The default gives the type.
  memory = {
    route = {},
    post = 0,
    goal = vector.zero,
    intruder = ai.agent,
    tiredness = ai.meter { rate = 2, min = 0, max = 100 },
    catches = 0,
  },

  body = {
    radius = 0.3,
    speed = "config.speed",
    sight = { tags = "intruder", range = "config.sight", angle = math.rad(140), near = 1.5, as = "intruder" },
  },

  -- Each option is scored, and the best one runs.
  run = ai.utility {
    {
      name = "chase",
      when = "intruder ~= nil",
      run = ai.sequence { ai.move_to("intruder", { within = 1 }), catch, ai.wait(1) },
    },
    {
      name = "rest",
      weight = 0.8,
      considerations = {
        { name = "tired", input = "tiredness", range = { 0, 100 }, curve = ai.curve.logistic { midpoint = 0.6 } },
      },
      run = ai.sequence { ai.wait(4), ai.set("tiredness = 0") },
    },
    {
      name = "patrol",
      weight = 0.4,
      start = "#route > 0",
      run = ai.sequence { choose_next_post, ai.move_to("goal"), ai.wait(0.5) },
    },
  },
}
