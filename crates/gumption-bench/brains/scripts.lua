-- Each pair does the same: a script, and what one would write without scripts.
local function step(agent, count)
  agent.x += count
end

local function brain(name, run)
  return ai.brain { name = name, memory = { x = 0, count = 0 }, run = run }
end

local brains = {
  brain("waiting", ai.script(function(self)
    for count = 1, math.huge do
      step(self, count)
      self:wait(1e6)
    end
  end)),
  brain("ai.wait", ai.sequence { ai.set("x += 1"), ai.wait(1e6) }),

  brain("resuming", ai.script(function(self)
    for count = 1, math.huge do
      step(self, count)
      self:wait(0)
    end
  end)),
  brain("callback", {
    on_update = function(self)
      local count = self.count + 1
      self.count = count
      step(self, count)
    end,
  }),
}

return ai.scene { name = "scripts", brains = brains }
