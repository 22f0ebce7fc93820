local inputs = { "a", "b", "c", "d" }

-- Each option likes its own mix of high and low inputs, through its own order of the three curves.
local function curve(option, input)
  local rises = bit32.btest(option * 7 + 5, 2 ^ input)
  local shape = (option + input) % 3
  if shape == 0 then
    return ai.curve.linear(if rises then { slope = 0.8, offset = 0.2 } else { slope = -0.8, offset = 1 })
  elseif shape == 1 then
    return ai.curve.quadratic(if rises then { a = 0.9, c = 0.1 } else { a = -0.9, c = 1 })
  end
  return ai.curve.logistic { steepness = if rises then 6 else -6, midpoint = 0.5 }
end

local options = { inertia = 0.1 }
for option = 0, 7 do
  local considerations = {}
  for i, input in inputs do
    considerations[i] = { input = input, curve = curve(option, i - 1) }
  end
  table.insert(options, { considerations = considerations, run = ai.act(tostring(option)) })
end

return ai.brain { name = "utility", memory = { a = 0, b = 0, c = 0, d = 0 }, run = ai.utility(options) }
