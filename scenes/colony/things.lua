-- What settlers walk to. With nothing to run, a thing costs nothing a tick.

local function thing(name, icon, color, size)
  local look = { icon = icon, color = color, size = size }
  return ai.brain { name = name, body = { tags = { name, "thing" } }, look = look }
end

return {
  bed = thing("bed", "bed", "purple"),
  workbench = thing("workbench", "workbench", "brown"),
  well = thing("well", "well", "blue", 1.4),
  store = thing("store", "house", "red", 1.6),
  gate = thing("gate", "flag", "gray", 1.2),
  tree = thing("tree", "tree", "green", 1.5),
  rock = thing("rock", "rock", "gray"),
  bush = thing("bush", "bush", "pink"),
}
