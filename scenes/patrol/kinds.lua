-- Three kinds of enemy, each written as its differences from the base brain.
local enemy = require("./enemy")

local function look(icon)
  return {
    icon = icon,
    color = "blue",
    when = {
      { running = "hurt", color = "gray" },
      { running = "fight", color = "red" },
      { running = "investigate", color = "orange" },
    },
  }
end

local guard = ai.brain {
  name = "guard",
  extends = enemy,
  config = { damage = 2 },
  look = look("guard"),
}

local archer = ai.brain {
  name = "archer",
  extends = enemy,
  config = { sight = 11, view = 50, reach = 8, leash = 4 },
  look = look("archer"),
  on = {
    -- Answered by a kind: an archer will not stray from its post, whichever state wants it to.
    can_move_to = function(self, place)
      return ai.distance(place, self.route[1]) <= self.config.leash
    end,
  },
}

local dog = ai.brain {
  name = "dog",
  extends = enemy,
  config = { walk = 2.2, run = 5.5, sight = 4, view = 200 },
  look = look("dog"),
  replace = {
    strike = function(self)
      self:noise(14, "bark")
    end,
  },
}

return { guard = guard, archer = archer, dog = dog }
