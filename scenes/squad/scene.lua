local player = require("./player")
local soldier = require("./soldier")
local yard = require("./yard")

local floor = ai.grid { legend = { S = "soldier", P = "player" }, text = yard.text }
local barracks, hideout = floor.spawns[1].cell, floor.spawns[2].cell

return ai.scene {
  name = "squad",
  description = "Drag to lead the player into the squad's view, and away again. Choose a soldier to see what it considered.",
  grid = floor,
  brains = { soldier, player },
  memory = { player = ai.agent, squads = 0 },
  look = { tool = "steer" },

  on_start = function(world)
    world.memory.player = world:spawn(player, { position = hideout, goal = hideout })
  end,

  on_update = function(world)
    if world:count(soldier) == 0 then
      world.memory.squads += 1
      yard.send_squad(world, barracks)
    end
  end,

  tools = {
    {
      name = "steer",
      description = "Click or drag to lead the player",
      look = { icon = "archer", color = "teal", drag = true },
      use = function(world, cell)
        if not world:is_wall(cell) then world.memory.player.goal = cell end
      end,
    },
    { name = "wall", use = function(world, cell) if world:is_on_grid(cell) then world:set_wall(cell) end end },
    { name = "erase", use = function(world, cell) if world:is_on_grid(cell) then world:set_wall(cell, false) end end },
  },

  report = function(world)
    return { soldiers = world:count(soldier), squads = world.memory.squads, falls = world.memory.falls }
  end,
}
