local function work(self, dt)
  local left = self.left - 1
  self.left = left
  self.x += dt
  self.y += left
  return left < 0 or ai.RUNNING
end

local branches = {}
for i, guard in require("./guards") do
  branches[i] = ai.sequence {
    when = guard.when,
    ai.set("left = " .. guard.ticks[1]),
    work,
    ai.set("left = " .. guard.ticks[2]),
    work,
  }
end
table.insert(branches, ai.sequence { ai.set("left = 1e6"), work })

return ai.brain {
  name = "scripted",
  memory = { a = 0, b = 0, c = 0, d = 0, left = 0, x = 0, y = 0 },
  run = ai.selector(branches),
}
