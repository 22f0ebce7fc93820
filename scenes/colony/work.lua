-- A settler's work is a planner. The job picks the goal, and each task is a small tree.

-- Walks up to the nearest thing with the tag and spends a while there.
local function at(tag, seconds)
  return ai.sequence { ai.seek { tags = tag, within = 1.5 }, ai.wait(seconds) }
end

-- The claim holds the workbench from the moment that it is chosen, so no two settlers set off for one.
local at_workbench = {
  claim = "workbench",
  run = ai.sequence { ai.seek { tags = "workbench", as = "workbench" }, ai.wait("config.craft_time") },
}

-- Goods go home. If everything went to the nearest, settlers would drift together and crowd a few villages.
local to_store = ai.selector { ai.move_to("home", { within = 1.5 }), ai.seek { tags = "store", within = 1.5 } }

local function deliver(name, job, product, stock)
  return {
    name = name,
    start = `job == '{job}'`,
    pre = `carrying == '{product}'`,
    run = ai.sequence { to_store, ai.wait(0.5), ai.set(`carrying = ''; world.{stock} += 1`) },
  }
end

return ai.planner {
  -- `carrying` names an icon, which is drawn beside the settler. `edge` is how many more uses the tools will stand.
  memory = {
    job = "forager",
    carrying = "",
    edge = ai.meter { min = 0, max = 3 },
    workbench = ai.agent,
    home = ai.agent,
  },
  config = { craft_time = 4 },
  world = { chairs = 0, swords = 0, food = 0 },
  goals = {
    deliver("deliver_chair", "carpenter", "chair", "chairs"),
    deliver("deliver_sword", "smith", "sword", "swords"),
    deliver("deliver_food", "forager", "food", "food"),
  },
  tasks = {
    { name = "sharpen", post = "edge = 3", run = at_workbench },
    { name = "fell", pre = "edge > 0", post = "carrying = 'tree'; edge -= 1", run = at("tree", "random(4, 7)") },
    { name = "quarry", pre = "edge > 0", post = "carrying = 'rock'; edge -= 1", run = at("rock", "random(4, 7)") },
    { name = "pick", post = "carrying = 'food'", run = at("bush", "random(4, 7)") },
    { name = "carve", pre = "carrying == 'tree'", post = "carrying = 'chair'", run = at_workbench },
    { name = "forge", pre = "carrying == 'rock'", post = "carrying = 'sword'", run = at_workbench },
  },
}
