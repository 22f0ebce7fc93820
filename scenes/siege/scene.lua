local fort = require("./fort")
local horde = require("./horde")
local raider = require("./raider")

-- The grid has no walls of its own. With four moves, nobody slips between two walls that meet at a corner.
local field = ai.grid {
  moves = 4,
  legend = { W = "wall", D = "door", G = "defender", ["$"] = "gold", C = "camp" },
  text = [[
    ..............C..............
    .............................
    ..C.......................C..
    .............................
    .............................
    ........WWWWWWWWWWWWW........
    ........W...........W........
    ........W........G..W........
    ........W...WWWWW...W........
    ......G.W...W...W...W........
    C.......D...W.$.D...W.......C
    ........W.G.W...W.G.W........
    ........W...WWWWW...W........
    ........W...........W........
    ........W.......G...W........
    ........WWWWWWWWWDWWW........
    .............................
    .............................
    ..C.......................C..
    .............................
    ..............C..............
  ]],
}

local camp = ai.brain { name = "camp", body = { tags = "thing" }, look = { icon = "flag", color = "red" } }

-- Only the game may edit the grid. Costs follow the obstacles, so a ladder draws the raiders behind to it.
local function update_costs(world)
  for _, obstacle in world:nearby(vector.zero, math.huge, "obstacle") do
    world:set_cost(obstacle, if obstacle.standing then math.clamp(obstacle.config.cost // 1, 1, 255) else 1)
  end
  world.memory.fort_changed = false
end

local function building(brain)
  return function(world, cell)
    if world:is_on_grid(cell) and #world:bodies_at(cell) == 0 then
      world:spawn(brain, { position = cell })
      update_costs(world)
    end
  end
end

local erase = {
  name = "erase",
  description = "Take away a wall, a door or a defender",
  use = function(world, cell)
    for _, thing in world:bodies_at(cell, "thing") do
      local kind = ai.brain_name(thing)
      if kind ~= "gold" and kind ~= "camp" then
        world:remove(thing)
        world:set_cost(cell, 1)
      end
    end
  end,
}

return ai.scene {
  name = "siege",
  description = "Build walls and doors around the gold. Raiders take whichever way costs them least.",
  grid = field,
  brains = { raider, horde, fort.defender, fort.fallen, fort.wall, fort.door, fort.gold, camp },

  on_start = function(world)
    local camps = {}
    for _, spawn in field.spawns do
      world:spawn(spawn.name, { position = spawn.cell })
      if spawn.name == "camp" then
        table.insert(camps, spawn.cell)
      end
    end
    world:spawn(horde, { camps = camps })
    update_costs(world)
  end,

  on_update = function(world)
    if world.memory.fort_changed then
      update_costs(world)
    end
  end,

  tools = {
    { name = "wall", description = "Build a wall, which takes a ladder to cross", use = building(fort.wall) },
    { name = "door", description = "Build a door, which breaks sooner and so draws raiders", use = building(fort.door) },
    { name = "defender", description = "Post a defender", use = building(fort.defender) },
    erase,
  },

  report = function(world)
    local memory = world.memory
    return {
      waves = memory.wave,
      stolen = memory.stolen,
      slain = memory.slain,
      ladders = memory.walls_breached,
      doors_broken = memory.doors_breached,
    }
  end,
}
