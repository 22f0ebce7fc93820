-- Run by LuaJIT on Windows, in a folder that has the module. The library is in the game's folder below that.

local game = "Meine Spiele ü"
love = { filesystem = { getSource = function() return game end, getSourceBaseDirectory = function() return "." end } }
package.path = "?.lua;?/init.lua"
local gumption = require("gumption")
love = nil

local world = gumption.world { folder = game .. "/scenes" }
world:load_scene("patrol/scene.lua")
for _ = 1, 300 do world:tick(1 / 60) end
print(world:hash())
