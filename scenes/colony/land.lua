-- Generates the map: rows of villages, each mirrored at random and set in wilds of its own.

-- A village houses this many. They take turns, so it needs far fewer beds and workbenches. It does need some
-- to spare: when all that are near are claimed, a seek searches the neighbouring villages too, which is slow.
local SETTLERS_A_VILLAGE = 50

-- `,` is the wilds and `2` is grass. Roads (`.`) cost half as much, so settlers keep to them where they can.
local VILLAGE = string.split([[
..........................
.,,,,,,,,,,,2.2,,,,,,,,,,,
.,,,,,,,,,,,2.2,,,,,,,,,,,
.,,,,,,,,,,,2.2,,,,,,,,,,,
.,,2222222222.2222222222,,
.,,2#######22.22#######2,,
.,,2#B.B.B#22.22#B.B.B#2,,
.,,2#.................#2,,
.,,2#B.B.B#22.22#B.B.B#2,,
.,,2#######22.22#######2,,
.,,2222222222.2222222222,,
.22222222O2..S..2222222222
..........................
.2222222222..G..2222222222
.,,2222222222.2222222222,,
.,2W2W2W2W2W2.2W2W2W2W2W2,
.,2.....................2,
.,2W2W2W2W2W2.2W2W2W2W2W2,
.,,2222222222.2222222222,,
.,,,,,,,,,,,2.2,,,,,,,,,,,
.,,,,,,,,,,,2.2,,,,,,,,,,,
.,,,,,,,,,,,2.2,,,,,,,,,,,]], "\n")

local LEGEND = { G = "gate", B = "bed", W = "workbench", O = "well", S = "store", T = "tree", R = "rock", F = "bush" }
local WILDS = "TTTTTTTTTTTTRRRRFFFFFF"

-- The rows of one village.
local function village()
  local letters = string.split(table.concat(VILLAGE), "")
  for _, growth in string.split(WILDS, "") do
    local place
    repeat
      place = math.random(#letters)
    until letters[place] == ","
    letters[place] = growth
  end
  local text, width, rows = table.concat(letters):gsub(",", "2"), #VILLAGE[1], {}
  local is_mirrored = math.random() < 0.5
  for y = 1, #VILLAGE do
    local row = text:sub((y - 1) * width + 1, y * width)
    rows[y] = if is_mirrored then row:sub(1, 1) .. row:sub(2):reverse() else row
  end
  return rows
end

-- A grid with room for so many settlers.
return function(settlers)
  local villages = math.max(1, math.ceil(settlers / SETTLERS_A_VILLAGE))
  local down = math.round(math.sqrt(villages))
  local across = math.ceil(villages / down)
  local lines = table.create(down * #VILLAGE, "")
  for index = 0, down * across - 1 do
    local top = index // across * #VILLAGE
    for y, row in village() do
      lines[top + y] ..= row
    end
  end
  return ai.grid { legend = LEGEND, text = table.concat(lines, "\n") }
end
