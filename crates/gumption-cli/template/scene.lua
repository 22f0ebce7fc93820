-- A small game to try the guard in: `gumption run scene.lua`.

local guard = require("./guard")
local intruder = require("./intruder")

local yard = ai.grid {
  legend = { P = "post" },
  text = [[
    ................
    .P............P.
    ................
    ....###..###....
    ....#......#....
    ....#......#....
    ....###..###....
    ................
    .P............P.
    ................
  ]],
}

local function place_intruder(world, cell)
  if not world:is_wall(cell) then
    world:spawn(intruder, { position = cell })
  end
end

return ai.scene {
  name = "yard",
  description = "A guard walks a round. Put an intruder in its way.",
  grid = yard,
  brains = { guard, intruder },
  memory = { guard = ai.agent },

  on_start = function(world)
    local posts = yard.spawns
    local route = { posts[2].cell, posts[4].cell, posts[3].cell, posts[1].cell }
    world.memory.guard = world:spawn(guard, { position = posts[1].cell, route = route })
    place_intruder(world, vector.create(12, 6))
  end,

  tools = {
    { name = "intruder", description = "Place an intruder", look = { icon = "thief" }, use = place_intruder },
  },

  report = function(world)
    return { catches = world.memory.guard.catches }
  end,
}
