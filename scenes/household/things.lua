-- Things are agents too. With nothing to run, they cost nothing a tick.

-- An item takes `amount` off a need at once, and is used up.
local function item(name, need, look)
  return ai.brain {
    name = name,
    body = { tags = { name, "item", "thing" } },
    config = { need = need, amount = 40 },
    look = look,
    on = { used = function(self) self:remove() end },
  }
end

-- A fixture stays, and takes `amount` off a need for each second that the resident stands on it.
local function fixture(name, need, look)
  return ai.brain {
    name = name,
    body = { tags = { name, "fixture", "thing" } },
    config = { need = need, amount = 15 },
    look = look,
  }
end

return {
  food = item("food", "hunger", { icon = "food", color = "red" }),
  water = item("water", "thirst", { icon = "water", color = "blue" }),
  caffeine = item("caffeine", "tiredness", { icon = "coffee", color = "purple" }),
  fridge = fixture("fridge", "hunger", { icon = "fridge", color = "red" }),
  sink = fixture("sink", "thirst", { icon = "sink", color = "blue" }),
  bed = fixture("bed", "tiredness", { icon = "bed", color = "purple" }),
}
