local V = vector.create
local YARD = "levels/maps/yard.tmx"

local fenced = ai.grid { file = YARD, layer = "Fences" }
local shaped = ai.grid { file = YARD, shapes = true }
local solid = ai.grid { file = YARD, property = "solid" }
local named = ai.grid { file = YARD, property = "solid", project = "levels/game.tiled-project" }
local hill = ai.grid { file = "levels/maps/hill.tmj" }

local function walls(world, grid)
  world:set_grid(grid)
  local found = {}
  for y = 0, grid.height - 1 do
    for x = 0, grid.width - 1 do
      if world:is_wall(V(x, y)) then table.insert(found, V(x, y)) end
    end
  end
  return found
end

test("walls may be objects or the collision shapes of tiles", function(world)
  expect(walls(world, fenced), { V(2, 0), V(2, 1) })
  expect(walls(world, shaped), { V(0, 2) })
end)

test("a tile is solid by its class, whether the project is found or named", function(world)
  expect(walls(world, solid), { V(0, 0) })
  expect(walls(world, named), { V(0, 0) })
end)

test("a polygon, and a tile object without a size, are at their middle", function()
  expect({ fenced.spawns[2].cell, fenced.spawns[3].cell }, { V(1, 1), V(3, 2) })
end)

test("an isometric tile object is on the cell that it stands on", function()
  expect(hill.spawns[1].cell, V(2, 0))
end)

test("a list property from JSON holds its values", function()
  expect(hill.spawns[1].properties.pauses, { 0.5, 2 })
end)
