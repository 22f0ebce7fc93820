return ai.brain {
  name = "guard",
  memory = { route = {}, post = 0, goal = vector.zero, catches = 0, intruder = ai.agent },
  body = { speed = 2.5, sight = { tags = "intruder", range = 8, as = "intruder" } },
  run = ai.utility {
    {
      name = "chase",
      when = "intruder ~= nil",
      run = ai.sequence {
        ai.move_to("intruder", { within = 1 }),
        ai.send("intruder", "caught"),
        ai.set("catches += 1"),
        ai.wait(1),
      },
    },
    {
      name = "patrol",
      weight = 0.4,
      start = "#route > 0",
      run = ai.sequence {
        ai.set("post = post % #route + 1; goal = route[post]"),
        ai.move_to("goal"),
      },
    },
  },
}
