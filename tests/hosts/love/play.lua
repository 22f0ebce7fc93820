local gumption = require("gumption")

local world = gumption.world { folder = "hosts", seed = 7 }
world:load_script("sentry.lua")
world:register("armour", function(_, damage) return damage / 2 end)
local brain, agents, tickets, effort = world:brain("sentry"), {}, {}, 0

local verbs = {
  spawn = function() agents[#agents + 1] = world:spawn(brain) end,
  remove = function(at) world:remove(agents[at + 1]) end,
  set = function(at, key, number) world:set(agents[at + 1], key, number) end,
  vector = function(at, key, ...) world:set(agents[at + 1], key, gumption.vector(...)) end,
  column = function(key, ...) world:write(brain, world:key(brain, key, "number"), { ... }) end,
  shared = function(key, number) world:set_shared(key, number) end,
  config = function(key, number) world:set_config(brain, key, number) end,
  send = function(at, name, number) world:send(agents[at + 1], name, number) end,
  broadcast = function(name, number) world:broadcast(name, number) end,
  finish = function(at, succeeded) world:finish(tickets[agents[at + 1]], succeeded ~= 0) end,
  effort = function() world:set_shared("effort", effort) end,
  tick = function(dt, count)
    for _ = 1, count do
      world:tick(dt)
      for _, command in ipairs(world:commands()) do
        if command.kind == "start" then
          tickets[command.agent], effort = command.ticket, effort + command.args.effort
        end
      end
    end
  end,
}

for line in love.filesystem.lines("hosts/inputs.txt") do
  local words = {}
  for word in line:gmatch("%S+") do words[#words + 1] = tonumber(word) or word end
  verbs[words[1]](unpack(words, 2))
end
print(world:hash())
