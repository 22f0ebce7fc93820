-- Seven tasks, of which the cheapest way to a meal takes four.
return require("./plan_problem") {
  goal = "fed",
  facts = { axe_in_shed = true, axe = false, wood = false, fire = false, fed = false, rested = false },
  tasks = {
    { name = "fetch_axe", cost = 2, pre = "axe_in_shed", post = "axe = true; axe_in_shed = false" },
    { name = "chop", cost = 2, pre = "axe", post = "wood = true" },
    { name = "gather", cost = 8, post = "wood = true" },
    { name = "light_fire", cost = 1, pre = "wood", post = "fire = true; wood = false" },
    { name = "cook", cost = 2, pre = "fire", post = "fed = true" },
    { name = "forage", cost = 12, post = "fed = true" },
    { name = "nap", cost = 1, pre = "not rested", post = "rested = true" },
  },
}
