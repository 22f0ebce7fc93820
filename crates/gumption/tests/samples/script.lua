-- `script-2.sav` holds this script in the middle of its loops. Its locals are kept by position, so a release that
-- lowered it otherwise could not go on from there.
local CALLS = { "ready", "steady" }

local count = ai.script(function(self, word, ...)
  for n = 1, 2 do
    self:log(`{word} {n} {select("#", ...)}`)
    self:wait(1)
  end
  return #word
end)

return ai.brain {
  name = "herald",
  run = ai.script(function(self)
    local said = {}
    for _, call in CALLS do
      table.insert(said, #said + self:run(count, call, true))
    end
    self:log(table.concat(said, " "))
    self:wait()
  end),
}
