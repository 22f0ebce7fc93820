local generate = require("./land")
local settler = require("./settler")
local things = require("./things")

local JOBS = { "carpenter", "smith", "forager" }

local function pick(list)
  return list[math.random(#list)]
end

-- Needs and stays begin at random, or everyone would want a bed at once and leave on the same day.
local function settle(world, position)
  return world:spawn(settler, {
    position = position,
    home = world:nearest(position, 20, "store"),
    job = pick(JOBS),
    edge = math.random(0, 3),
    hunger = math.random() * 60,
    thirst = math.random() * 60,
    tiredness = math.random() * 60,
    loneliness = math.random() * 50,
    time_left = math.random() * settler.config.stay,
  })
end

local function is_free(world, cell)
  return not world:is_wall(cell) and #world:bodies_at(cell, "thing") == 0
end

local function building(name, description)
  return {
    name = name,
    description = description,
    use = function(world, cell)
      if is_free(world, cell) then
        world:spawn(name, { position = cell })
      end
    end,
  }
end

local tools = {
  {
    name = "feast",
    description = "Call everyone within 20 cells to a feast",
    look = { icon = "fire", color = "orange" },
    use = function(world, cell)
      world:noise(cell, 20, "bell")
      world:broadcast_within(cell, 20, "feast", cell)
    end,
  },
  {
    name = "settler",
    description = "Add a settler",
    look = { drag = true },
    use = function(world, cell)
      if not world:is_wall(cell) then
        settle(world, cell)
        world.memory.arrivals += 1
      end
    end,
  },
  building("bed", "Build a bed"),
  building("workbench", "Build a workbench"),
  building("well", "Dig a well"),
  {
    name = "wall",
    description = "Build a wall",
    use = function(world, cell)
      if is_free(world, cell) and #world:bodies_at(cell, "settler") == 0 then
        world:set_wall(cell, true)
      end
    end,
  },
  {
    name = "erase",
    description = "Take away a wall or a thing",
    use = function(world, cell)
      if world:is_on_grid(cell) then
        world:set_wall(cell, false)
      end
      for _, thing in world:bodies_at(cell, "thing") do
        -- Newcomers need the gates.
        if not ai.has_tag(thing, "gate") then
          world:remove(thing)
        end
      end
    end,
  },
}

return ai.scene {
  name = "colony",
  description = "Five thousand settlers eat, sleep, work and talk. Zoom in, pick one, or call a feast.",
  brains = {
    settler,
    things.bed, things.workbench, things.well, things.store, things.gate, things.tree, things.rock, things.bush,
  },
  memory = { arrivals = 0 },
  tools = tools,

  -- The map is made here, and not as the scene's `grid`, so that it follows the seed and the population.
  on_start = function(world)
    local land = generate(settler.config.population)
    world:set_grid(land)
    for _, spawn in land.spawns do
      world:spawn(spawn.name, { position = spawn.cell })
    end
    while world:count(settler) < settler.config.population do
      local cell = vector.create(math.random(land.width) - 1, math.random(land.height) - 1)
      if not world:is_wall(cell) then
        settle(world, cell)
      end
    end
  end,

  -- A newcomer takes the place of each who has left, in any village.
  on_update = function(world)
    if world:count(settler) < settler.config.population then
      settle(world, pick(world:agents("gate")).position)
      world.memory.arrivals += 1
    end
  end,

  report = function(world)
    local memory = world.memory
    return {
      settlers = world:count(settler),
      arrivals = memory.arrivals,
      departures = memory.departures,
      talks = memory.talks,
      made = { chairs = memory.chairs, swords = memory.swords, food = memory.food },
    }
  end,
}
