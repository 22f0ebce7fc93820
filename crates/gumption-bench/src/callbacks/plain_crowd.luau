-- What the scenes of `callbacks` use of Gumption, in plain Luau: agents and their memory are plain tables.
-- The benchmark appends a call of `start`, with the texts of crowd.lua and of a case as functions.
local ai = { agent = false }
local world, agents, mail, walls, cells = { memory = {} }, {}, {}, {}, {}
local settings, width, height

local function copy(value)
  if type(value) ~= "table" then
    return value
  end
  local new = table.clone(value)
  for key, entry in new do
    new[key] = copy(entry)
  end
  return new
end

function ai.brain(brain)
  brain.config = settings
  return brain
end

function ai.grid(grid)
  width, height = grid.width, grid.height
  return grid
end

function ai.scene(scene)
  return scene
end

local Agent = {}
Agent.__index = Agent

function Agent:send(to, name, data)
  table.insert(mail, { to = to, name = name, data = data, sender = self })
end

function Agent:is_wall(place)
  local x, y = math.round(place.x), math.round(place.y)
  return x < 0 or y < 0 or x >= width or y >= height or walls[y * width + x] == true
end

-- Nearest first, as Gumption gives them. Nobody moves, so the cells are filled once.
function Agent:nearby(radius)
  local at, found, distances = self.position, {}, {}
  for y = math.max(at.y - radius, 0), math.min(at.y + radius, height - 1) do
    for x = math.max(at.x - radius, 0), math.min(at.x + radius, width - 1) do
      local other = cells[y * width + x]
      local distance = other and other ~= self and vector.magnitude(other.position - at)
      if distance and distance <= radius then
        local place = #found + 1
        while place > 1 and distances[place - 1] > distance do
          found[place], distances[place] = found[place - 1], distances[place - 1]
          place -= 1
        end
        found[place], distances[place] = other, distance
      end
    end
  end
  return found
end

function world:spawn(brain, memory)
  local agent = setmetatable(copy(brain.memory), Agent)
  agent.world = if brain.world then world.memory else nil
  for key, value in memory do
    agent[key] = value
  end
  if memory.position then
    cells[memory.position.y * width + memory.position.x] = agent
  end
  table.insert(agents, agent)
  return agent
end

function world:set_wall(cell)
  walls[cell.y * width + cell.x] = true
end

function world:agents()
  return agents
end

-- Gives a function that ticks, and one that reports.
local function start(crowd, case, config)
  settings = config
  local scene = case(function() return crowd() end)
  local brain = scene.brains[2]
  local on_update, handlers = brain.on_update, brain.on
  scene.on_start(world)
  local function tick(dt)
    local due = mail
    mail = {}
    for _, letter in due do
      handlers[letter.name](letter.to, letter.data, letter.sender)
    end
    for _, agent in agents do
      on_update(agent, dt)
    end
  end
  return tick, function() return scene.report(world).sum end
end
