local intruder = require("./intruder")
local kinds = require("./kinds")

local gold = ai.brain { name = "gold", body = { tags = "gold" }, look = { icon = "gold", color = "yellow" } }

-- The letters A to D mark the stops of four rounds.
local keep = ai.grid {
  legend = { I = "intruder", ["$"] = "gold", A = "A", B = "B", C = "C", D = "D" },
  text = [[
    ##############################
    #...........#.........#......#
    #.A.......A.#..C...C..#...$..#
    #...........#.........#......#
    #....###..............###.####
    #....###.....................#
    #....###....#...##..##..B..B.#
    #...........#...##..##.......#
    #.........A.#................#
    #####..######................#
    #...........#...##..##.......#
    #...............##..##....B..#
    #...##.......................#
    #...##......######..##########
    #...........#................#
    ###.#####...#..D..........D..#
    #.....#.....#.......##.......#
    #.I...#.............##.......#
    #.....#.....#................#
    ##############################
  ]],
}

local KIND_OF_ROUND = { A = kinds.guard, B = kinds.guard, C = kinds.archer, D = kinds.dog }

local function stops(name)
  local cells = {}
  for _, spawn in keep.spawns do
    if spawn.name == name then
      table.insert(cells, spawn.cell)
    end
  end
  return cells
end

local function steering(name, description, hurries, icon)
  return {
    name = name,
    description = description,
    look = { icon = icon, color = "green" },
    use = function(world, cell)
      world.memory.intruder.goal = cell
      world.memory.intruder.hurries = hurries
    end,
  }
end

local stone = {
  name = "stone",
  description = "Throw a stone: its clatter draws enemies, and one that it hits reels for a moment",
  look = { icon = "rock" },
  use = function(world, cell)
    world:noise(cell, 8, "clatter")
    world:send(world.memory.intruder, "throw", cell)
  end,
}

return ai.scene {
  name = "patrol",
  description = "Click to steer the intruder to the gold, past guards, an archer and a dog.",
  look = { tool = "sneak" },
  grid = keep,
  brains = { intruder, kinds.guard, kinds.archer, kinds.dog, gold },
  memory = { intruder = ai.agent },

  on_start = function(world)
    local home = stops("intruder")[1]
    world.memory.intruder = world:spawn(intruder, { position = home, home = home, goal = home })
    world:spawn(gold, { position = stops("gold")[1] })
    for _, round in { "A", "B", "C", "D" } do
      local route = stops(round)
      world:spawn(KIND_OF_ROUND[round], { position = route[1], route = route })
    end
  end,

  tools = {
    steering("sneak", "Walk there quietly", false, "thief"),
    steering("run", "Run there, loudly", true, "noise"),
    stone,
  },

  report = function(world)
    return { caught = world.memory.caught, stolen = world.memory.stolen }
  end,
}
