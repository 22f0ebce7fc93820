-- Appends to a list. Every fourth call also takes four entries off, so that the list keeps its size.
return require("./crowd") {
  brain = ai.brain {
    name = "append",
    memory = { trail = {}, steps = 0 },
    on_update = function(self)
      local steps = self.steps + 1
      self.steps = steps
      table.insert(self.trail, steps)
      if steps % 4 == 0 then
        for _ = 1, 4 do
          table.remove(self.trail)
        end
      end
    end,
  },
  size = 3000,
  memory = function(size) return { trail = table.create(size, 0) } end,
  result = function(agent) return #agent.trail + agent.trail[#agent.trail] end,
}
