local LAZINESS = 0.25

return ai.brain {
  name = "diner",
  memory = { hunger = 40, coins = 0 },
  run = ai.utility {
    {
      name = "eat",
      considerations = {
        {
          name = "appetite",
          input = "hunger",
          range = { 0, 100 },
          curve = ai.curve.logistic { steepness = 12, midpoint = 0.7 }, -- only when starving
        },
      },
      run = ai.wait(),
    },
    { name = "chat", weight = LAZINESS * 2, run = ai.wait() },
    { name = "tip", considerations = { { name = "wealth", input = "coins" } }, run = ai.wait() },
  },
}
