local boss = require("./boss")
local hero = require("./hero")
local shots = require("./shots")

local floor = ai.grid {
  legend = { B = "boss", H = "hero" },
  text = [[
    ###.......................###
    ##.........................##
    #...........................#
    .............................
    ....##.................##....
    .............................
    .............................
    .............................
    .............................
    .............................
    ..............B..............
    .............................
    .............................
    .............................
    .............................
    .............................
    ....##.................##....
    ..............H..............
    #...........................#
    ##.........................##
    ###.......................###
  ]],
}

local function take_hits(world, victim, radius, tag)
  for _, shot in world:nearby(victim, radius, tag) do
    world:send(victim, "hit", 1)
    world:remove(shot)
  end
end

return ai.scene {
  name = "arena",
  description = "Drag to steer the hero, who dodges alone if you let go. Choose the boss and rewind into a pattern.",
  grid = floor,
  brains = { boss, hero, shots.fireball, shots.arrow, shots.meteor },
  memory = { boss = ai.agent, hero = ai.agent },
  look = { tool = "steer" },

  on_start = function(world)
    local memory = world.memory
    for _, spawn in floor.spawns do
      memory[spawn.name] = world:spawn(spawn.name, { position = spawn.cell })
    end
    memory.boss.centre, memory.boss.foe = memory.boss.position, memory.hero
    memory.hero.goal, memory.hero.foe = memory.hero.position, memory.boss
  end,

  on_update = function(world)
    take_hits(world, world.memory.hero, 0.45, "danger")
    take_hits(world, world.memory.boss, 1.1, "arrow")
  end,

  tools = {
    {
      name = "steer",
      description = "Click or drag to lead the hero",
      look = { icon = "archer", color = "teal", drag = true },
      use = function(world, cell)
        if not world:is_wall(cell) then
          world:send(world.memory.hero, "steer", cell)
        end
      end,
    },
  },

  report = function(world)
    return { boss_health = world.memory.boss.health, wins = world.memory.wins, falls = world.memory.falls }
  end,
}
