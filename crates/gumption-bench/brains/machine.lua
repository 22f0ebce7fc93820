local function state(action, transitions)
  return { run = ai.act(action), transitions = transitions }
end

return ai.brain {
  name = "machine",
  memory = { a = 0, b = 0, c = 0, d = 0 },
  run = ai.machine {
    initial = "idle",
    states = {
      idle = state("0", { { to = "chase", when = "a > 0.7" }, { to = "patrol", when = "b > 0.6" } }),
      patrol = state("1", { { to = "chase", when = "a > 0.7" }, { to = "idle", when = "b < 0.4" } }),
      chase = state("2", { { to = "attack", when = "c > 0.6" }, { to = "patrol", when = "a < 0.5" } }),
      attack = state("3", { { to = "flee", when = "d < 0.4" } }),
      flee = state("4", { { to = "idle", when = "d > 0.6" } }),
    },
  },
}
