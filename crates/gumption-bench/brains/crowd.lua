-- Walks to its goal among others, and stays there.
return ai.brain {
  name = "pedestrian",
  body = { speed = 2, radius = 0.3 },
  memory = { goal = vector.zero },
  run = ai.sequence { ai.move_to("goal"), ai.wait() },
}
