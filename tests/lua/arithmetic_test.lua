-- Fails if Luau's C++ was compiled with fused multiply-add, which changes results between processors.
-- Each expected value rounds after every operation.

--- `compute` gives Luau's result and the one made step by step. `expect` would forgive a difference in the last bit.
local function alike(compute)
  local differing = 0
  for step = 1, 200 do
    local whole, by_steps = compute(step * 0.7 + 1 / step, 0.1 + 1 / (step + 2))
    if whole ~= by_steps then differing += 1 end
  end
  expect(differing, 0)
end

test("a remainder is not fused", function()
  alike(function(a, b) return a % b, a - math.floor(a / b) * b end)
end)

test("lerp is not fused", function()
  alike(function(a, b) return math.lerp(a, -3, b), a + (-3 - a) * b end)
end)

test("a cross product is not fused", function()
  alike(function(a, b)
    local u, v = vector.create(a, b, 0), vector.create(b, a / 3, 0)
    return vector.cross(u, v).z, (vector.create(u.x, 0) * v.y - vector.create(u.y, 0) * v.x).x
  end)
end)
