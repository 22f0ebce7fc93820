local resident = require("./resident")
local things = require("./things")

local house = ai.grid {
  moves = 4,
  legend = { R = "resident", F = "fridge", S = "sink", B = "bed" },
  text = [[
    ....................
    ....................
    ..F......#......B...
    .........#..........
    .........#..........
    .........#..........
    .........#..........
    ..####..####..####..
    ....................
    ....................
    ....................
    .......R............
    ....................
    .............#......
    .............#......
    .............#......
    .............#..S...
    .............#......
    ....................
    ....................
  ]],
}

-- A cell holds one thing at most.
local function is_free(world, cell)
  return not world:is_wall(cell) and #world:bodies_at(cell, "thing") == 0
end

local function placing(thing)
  return function(world, cell)
    if is_free(world, cell) then
      world:spawn(thing, { position = cell })
    end
  end
end

local wall = {
  name = "wall",
  description = "Build a wall",
  use = function(world, cell)
    if is_free(world, cell) and ai.cell(world.memory.resident) ~= cell then
      world:set_wall(cell, true)
    end
  end,
}

local erase = {
  name = "erase",
  description = "Take away a wall or an item",
  use = function(world, cell)
    if world:is_on_grid(cell) then
      world:set_wall(cell, false)
    end
    for _, item in world:bodies_at(cell, "item") do
      world:remove(item)
    end
  end,
}

return ai.scene {
  name = "household",
  description = "A resident looks after three needs. Put food, water, caffeine or walls in the way.",
  grid = house,
  brains = { resident, things.food, things.water, things.caffeine, things.fridge, things.sink, things.bed },
  memory = {
    resident = ai.agent,
    peak_need = 0,
    pressing = { hunger = false, thirst = false, tiredness = false },
    satisfied = { hunger = 0, thirst = 0, tiredness = 0 },
  },

  on_start = function(world)
    for _, spawn in house.spawns do
      world:spawn(spawn.name, { position = spawn.cell })
    end
    world.memory.resident = world:agents(resident)[1]
  end,

  -- Only keeps the score. A need is satisfied when it has been above 50 and falls below 15.
  on_update = function(world)
    local memory = world.memory
    for need, pressing in memory.pressing do
      local now = memory.resident[need]
      if pressing and now < 15 then
        memory.satisfied[need] += 1
      end
      memory.pressing[need] = now > 50 or (pressing and now >= 15)
      memory.peak_need = math.max(memory.peak_need, now)
    end
  end,

  tools = {
    -- A tool that is named after a brain looks like it.
    { name = "food", description = "Put down food, which takes the edge off hunger", use = placing(things.food) },
    { name = "water", description = "Put down water, which takes the edge off thirst", use = placing(things.water) },
    { name = "caffeine", description = "Put down coffee, which wards off tiredness", use = placing(things.caffeine) },
    wall,
    erase,
  },

  report = function(world)
    return { peak_need = world.memory.peak_need, satisfied = world.memory.satisfied }
  end,
}
