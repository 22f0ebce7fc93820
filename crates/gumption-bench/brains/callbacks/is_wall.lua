-- Looks at the cell ahead.
local AHEAD = vector.create(1, 0)

return require("./crowd") {
  brain = ai.brain {
    name = "is_wall",
    body = {},
    memory = { bumps = 0 },
    on_update = function(self)
      if self:is_wall(self.position + AHEAD) then
        self.bumps += 1
      end
    end,
  },
  has_body = true,
  result = function(agent) return agent.bumps end,
}
