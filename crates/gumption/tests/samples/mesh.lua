local V = vector.create

local climber = ai.brain {
  name = "climber",
  body = { speed = 2, radius = 0.3, links = { ladder = ai.wait(3) } },
  memory = { goal = V(12, 3, 1) },
  run = ai.sequence { ai.move_to("goal"), ai.wait() },
}

return ai.scene {
  name = "ledge",
  grid = ai.navmesh {
    vertices = { V(0, 0, 0), V(8, 1, 0), V(8, 1, 4), V(0, 0, 4), V(9, 3, 0), V(14, 3, 0), V(14, 3, 4), V(9, 3, 4) },
    faces = { { 1, 2, 3, 4 }, { 5, 6, 7, 8 } },
    areas = { pool = { box = { V(3, 0, 0), V(4, 1, 2) }, open = false } },
    links = { { name = "ladder", from = V(7, 1, 2), to = V(10, 3, 2) } },
  },
  brains = { climber },
  on_start = function(world)
    world:spawn(climber, { position = V(6, 1, 2) })
    world:spawn(climber, { position = V(1, 0, 1), goal = V(13, 3, 3) })
  end,
}
