local branches = {}
for i, guard in require("./guards") do
  branches[i] = ai.sequence {
    when = guard.when,
    ai.act(tostring(2 * i - 2), { ticks = guard.ticks[1] }),
    ai.act(tostring(2 * i - 1), { ticks = guard.ticks[2] }),
  }
end
table.insert(branches, ai.act("8"))

return ai.brain { name = "tree", memory = { a = 0, b = 0, c = 0, d = 0 }, run = ai.selector(branches) }
