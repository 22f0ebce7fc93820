local people = require("./people")
local plan = require("./plan")

local GATES = { "north gate", "middle gate", "south gate" }

local function set_gate(world, name, is_open)
  world:set_area(name, { open = is_open })
  world.memory.closed[name] = not is_open or nil
end

return ai.scene {
  name = "station",
  description = "Travellers cross two floors. The middle gate closes for 20 seconds in every 40.",
  grid = plan,
  brains = { people.porter, people.traveller, people.gatekeeper },
  memory = { closed = {} },

  on_start = function(world)
    local config = world:spawn(people.gatekeeper).config
    for number = 1, config.travellers + config.porters do
      local zone = number % 3 + 1
      local memory = { position = people.spot_in(world, zone), zone = zone, pace = 1.1 + 0.6 * math.random() }
      world:spawn(if number <= config.porters then people.porter else people.traveller, memory)
    end
  end,

  on_update = function(world)
    for _, command in world:commands() do
      if command.kind == "start" then
        set_gate(world, "middle gate", command.name == "open")
        world:finish(command.ticket)
      end
    end
  end,

  tools = {
    {
      name = "gate",
      description = "Close or open the nearest gate",
      look = { icon = "door" },
      use = function(world, place)
        local name = GATES[math.clamp(math.round((place.z + 5) / 25), 1, 3)]
        set_gate(world, name, world.memory.closed[name] == true)
      end,
    },
  },

  report = function(world)
    return { trips = world.memory.trips, climbs = world.memory.climbs, blocked = world.memory.blocked }
  end,
}
