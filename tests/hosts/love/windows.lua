-- Run by LuaJIT on Windows, in a folder that has the module. The library is in the game's folder below that.

local game = "Meine Spiele ü"
local files = { getSource = function() return game end, getSourceBaseDirectory = function() return "." end }
rawset(_G, "love", { filesystem = files })
package.path = "?.lua;?/init.lua"
local gumption = require("gumption")
rawset(_G, "love", nil)

local world = gumption.world { folder = game .. "/scenes" }
world:load_scene("patrol/scene.lua")
for _ = 1, 300 do world:tick(1 / 60) end
print(world:hash())
