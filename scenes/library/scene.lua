local librarian = require("./librarian")
local things = require("./things")
local visitors = require("./visitors")

local hall = ai.grid {
  legend = {
    ["@"] = "librarian", E = "entrance", S = "shelf", T = "seat", A = "armchair", K = "key", L = "lamp",
    D = "door", m = "doormat", C = "crate", Y = "trolley",
  },
  text = [[
    #########################
    #.................#.....#
    #.................#...C.#
    #..##S##...##S##..#.....#
    #.................###D###
    #....................m..#
    #..##S##...##S##........#
    #......................L#
    #.......................#
    #..##S##...##S##....@..K#
    #.......................#
    #........Y........#.....#
    #.................#.....#
    #..T..T.....T..T..#...A.#
    #.................#.....#
    #########E###############
  ]],
}

-- Whoever is put there would be locked in.
local function is_in_store(cell)
  return cell.x > 18 and cell.y < 5
end

local function placing(brain)
  return function(world, cell)
    if not (world:is_wall(cell) or is_in_store(cell)) then
      world:spawn(brain, { position = cell })
    end
  end
end

return ai.scene {
  name = "library",
  description = "A librarian weighs her goals and plans for the best. Make a noise, or let in a thief.",
  grid = hall,
  brains = {
    librarian, visitors.reader, visitors.thief, visitors.entrance,
    things.clue, things.shelf, things.door, things.doormat, things.key,
    things.lamp, things.crate, things.trolley, things.armchair, things.seat,
  },
  memory = { librarian = ai.agent, door = ai.agent },

  on_start = function(world)
    for _, spawn in hall.spawns do
      world:spawn(spawn.name, { position = spawn.cell })
    end
    local shelves = world:agents(things.shelf)
    for _, shelf in shelves do
      shelf.books = math.random(3, 6)
      world:set_wall(shelf)
    end
    world.memory.door = world:agents(things.door)[1]
    world.memory.librarian = world:agents(librarian)[1]
    world.memory.librarian.shelves = shelves
  end,

  -- A task's effects are on the librarian's memory. The game makes the door agree with it.
  on_update = function(world)
    local door = world.memory.door
    door.open = world.memory.librarian.store_open
    world:set_wall(door, not door.open)
  end,

  tools = {
    { name = "noise", description = "Make a noise", use = function(world, cell) world:noise(cell, 24, "thud") end },
    { name = "thief", description = "Let in a thief", use = placing(visitors.thief) },
    { name = "reader", description = "Let in a reader", use = placing(visitors.reader) },
    { name = "clue", description = "Drop a clue", use = placing(things.clue) },
  },

  report = function(world)
    local who = world.memory.librarian
    return {
      shelved = who.shelved,
      rests = who.rests,
      chats = who.chats,
      noises = who.noises,
      clues = who.clues,
      caught = world.memory.caught,
      stolen = world.memory.stolen,
    }
  end,
}
