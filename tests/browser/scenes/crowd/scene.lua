-- A hundred thousand agents without a grid.
local ant = ai.brain {
  name = "ant",
  memory = { position = vector.zero, load = 0 },
  run = ai.layers {
    { name = "haul", when = "load > 0", run = ai.wait() },
    { name = "idle", run = ai.wait() },
  },
}

return ai.scene {
  name = "crowd",
  brains = { ant },
  on_start = function(world)
    for number = 1, 100000 do
      local position = vector.create(number % 400, number // 400, 0)
      world:spawn(ant, { position = position, load = if number % 25000 == 0 then number else 0 })
    end
  end,
}
