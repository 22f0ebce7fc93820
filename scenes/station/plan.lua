-- The building: a hall with three gates, and stairs up to a gallery that lies over its far end.
local V = vector.create

local function gate(z)
  return { box = { V(44.5, 0, z - 6), V(45.5, 2, z + 6) }, see_through = true }
end

return ai.navmesh {
  file = "station.obj",
  radius = 0.3,
  cell = 0.2,
  areas = { ["north gate"] = gate(20), ["middle gate"] = gate(45), ["south gate"] = gate(70) },
  links = { { name = "ladder", from = V(84, 0, 45), to = V(86, 5, 45) } },
}
