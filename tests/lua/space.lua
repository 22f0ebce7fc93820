-- Maps and walkers for the tests of bodies, seeks and claims.
local space = {}

space.at = vector.create

function space.thing(tag)
  return ai.brain { name = tag, body = { tags = tag } }
end

space.food, space.bed = space.thing("food"), space.thing("bed")

function space.telling(name)
  return function(self, data)
    self:log(`{name} {data}`)
  end
end

-- An agent that runs a behaviour once, and logs how that ended and what its body was told.
function space.walker(run, body, on)
  return ai.brain {
    name = "walker",
    body = body or { speed = 1 },
    memory = { goal = vector.zero, target = ai.agent, pace = 1 },
    on = on or { arrived = space.telling("arrived"), stuck = space.telling("stuck") },
    run = ai.sequence {
      ai.optional { run = run, on_exit = function(self, reason) self:log(reason) end },
      ai.wait(),
    },
  }
end

function space.plain_walker(run, on)
  return ai.brain { name = "walker", body = { speed = 1 }, memory = { target = ai.agent, alarm = false }, on = on, run = run }
end

function space.map(world, text, moves)
  world:set_grid(ai.grid { text = text, moves = moves or 4 })
end

function space.open(world, width, height, moves)
  world:set_grid(ai.grid { width = width, height = height, moves = moves or 4 })
end

function space.corridor(world)
  world:set_grid(ai.grid { width = 10, height = 1 })
end

return space
