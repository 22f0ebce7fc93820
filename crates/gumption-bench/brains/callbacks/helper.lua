-- Three reads and three writes, in a helper.
local function work(agent, dt)
  local left = agent.left - 1
  agent.left = left
  agent.x += dt
  agent.y += left
end

return require("./crowd") {
  brain = ai.brain {
    name = "helper",
    memory = { left = 100, x = 0, y = 0 },
    on_update = function(self, dt)
      work(self, dt)
    end,
  },
  result = function(agent) return agent.left + agent.x + agent.y end,
}
