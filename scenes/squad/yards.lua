-- The scene fifty times over, in yards side by side, each with a player who runs from corner to corner.
local player = require("./player")
local soldier = require("./soldier")
local yard = require("./yard")

local V = vector.create
local YARDS, HEIGHT = 50, 19
local CORNERS = { V(28, 15), V(2, 16), V(10, 1), V(28, 1) }

return ai.scene {
  name = "squads",
  grid = ai.grid { legend = { S = "soldier", P = "player" }, text = string.rep(yard.text .. "  " .. string.rep("#", 30) .. "\n", YARDS) },
  brains = { soldier, player },
  on_start = function(world)
    world:set_config(player, "accuracy", 0)
    for at = 0, YARDS - 1 do
      local home = CORNERS[1] + V(0, at * HEIGHT)
      world:spawn(player, { position = home, goal = home })
      yard.send_squad(world, V(1, 1 + at * HEIGHT))
    end
  end,
  on_update = function(world)
    if world:ticks() % 30 ~= 0 then return end
    for at, agent in world:agents(player) do
      agent.goal = CORNERS[(world:time() + at) // 12 % 4 + 1] + V(0, (at - 1) * HEIGHT)
    end
  end,
}
