-- Sheep and a dog. The game moves and draws them, and brains/sheep.lua decides.
-- With `--frames N` it plays so many frames by itself and quits; `--screenshot FILE` keeps the last.

-- Your own game has the folder `gumption` inside it, and needs no such line.
local above = love.filesystem.getSource() .. "/.."
package.path = ("%s/?.lua;%s/?/init.lua;%s"):format(above, above, package.path)
local gumption = require("gumption")

local SCALE, MARGIN, FIELD = 24, 52, gumption.vector(29, 20)
local COLOURS = { flee = { 1, 0.62, 0.55 }, graze = { 0.8, 0.95, 0.65 }, stroll = { 0.97, 0.96, 0.92 } }

local world, brain, position
local flock, sheep_of = {}, {}
local dog = { x = 14, y = 10 }
local notice, save, since_reload = "", nil, 0
local options, frame = {}, 0

function love.load(arguments)
  for at = 1, #arguments, 2 do options[arguments[at]] = arguments[at + 1] end
  world = gumption.world { folder = "brains", seed = 1 }
  world:load_script("sheep.lua")
  world:set_shared("field", FIELD)
  brain = world:brain("sheep")
  position = world:key(brain, "position", "vector")
  local random = love.math.newRandomGenerator(1)
  for at = 1, 40 do
    flock[at] = { x = random:random() * FIELD.x, y = random:random() * FIELD.y }
    sheep_of[world:spawn(brain, { hunger = random:random(0, 8) })] = flock[at]
  end
end

local function obey(command)
  local sheep = sheep_of[command.agent]
  if command.kind == "start" then
    sheep.walk = command
  elseif command.kind == "cancel" then
    sheep.walk = nil
  elseif command.name == "say" then
    sheep.saying, sheep.silent_at = command.args.text, world:info().time + command.args.seconds
  end
end

--- Gives true on arrival.
local function walk(sheep, dt)
  local to, reach = sheep.walk.args.to, sheep.walk.args.speed * dt
  local dx, dy = to.x - sheep.x, to.y - sheep.y
  local share = math.min(1, reach / math.sqrt(dx * dx + dy * dy))
  sheep.x, sheep.y = sheep.x + dx * share, sheep.y + dy * share
  return share == 1
end

local function step(dt)
  world:write(brain, position, flock)
  world:set_shared("dog", gumption.vector(dog.x, dog.y))
  world:tick(dt)
  for _, command in ipairs(world:commands()) do obey(command) end
  local arrived = {}
  for _, sheep in ipairs(flock) do
    if sheep.walk and walk(sheep, dt) then arrived[#arrived + 1], sheep.walk = sheep.walk.ticket, nil end
  end
  world:finish(arrived)
end

local function finish_playing()
  print(("%d frames, %d sheep, hash %s"):format(frame, #flock, world:hash()))
  love.graphics.captureScreenshot(function(image)
    if options["--screenshot"] then
      local file = assert(io.open(options["--screenshot"], "wb"))
      file:write(image:encode("png"):getString())
      file:close()
    end
    love.event.quit(notice == "" and 0 or 1)
  end)
end

function love.update(dt)
  frame, since_reload = frame + 1, since_reload + dt
  local last_frame = tonumber(options["--frames"])
  if last_frame then
    dt, dog.x, dog.y = 1 / 15, 14 + 9 * math.cos(frame / 12), 10 + 6 * math.sin(frame / 12)
    if frame == last_frame - 3 then love.mousepressed() end
    if frame == last_frame then finish_playing() end
  end
  if since_reload > 0.5 then
    local changes, mistakes = world:reload()
    notice, since_reload = mistakes or changes or notice, 0
  end
  local speed = world:update_inspector()
  if speed > 0 and dt > 0 then step(math.min(dt, 0.1) * speed) end
  for _, entry in ipairs(world:logs()) do
    print(entry.text)
    if entry.level == "error" then notice = entry.text end
  end
end

function love.mousemoved(x, y) dog.x, dog.y = (x - MARGIN) / SCALE, (y - MARGIN) / SCALE end

function love.mousepressed() world:broadcast("bark") end

function love.keypressed(key)
  if key == "s" then
    save, notice = world:save(), "Saved"
  elseif key == "l" and save then
    world:load(save)
    for at, place in ipairs(world:read(brain, position)) do flock[at].x, flock[at].y = place.x, place.y end
    notice = "Loaded"
  elseif key == "i" then
    world:stop_inspector()
    notice = world:start_inspector()
    love.system.openURL(notice)
  end
end

function love.draw()
  local draw, now = love.graphics, world:info().time
  draw.clear(0.13, 0.2, 0.14)
  draw.setColor(0.3, 0.5, 0.28)
  draw.rectangle("fill", MARGIN - 16, MARGIN - 16, FIELD.x * SCALE + 32, FIELD.y * SCALE + 32, 12)
  for _, agent in ipairs(world:agents(brain)) do
    local sheep = sheep_of[agent]
    local x, y = MARGIN + sheep.x * SCALE, MARGIN + sheep.y * SCALE
    sheep.colour = COLOURS[world:active(agent)[1]] or sheep.colour or COLOURS.stroll
    draw.setColor(sheep.colour)
    draw.ellipse("fill", x, y, 11, 8)
    if sheep.saying and now < sheep.silent_at then draw.print(sheep.saying, math.floor(x - 12), math.floor(y - 25)) end
    draw.setColor(0.15, 0.13, 0.12)
    draw.circle("fill", x + (sheep.walk and sheep.walk.args.to.x < sheep.x and -10 or 10), y - 2, 4.5)
  end
  draw.setColor(0.45, 0.26, 0.1)
  draw.circle("fill", MARGIN + dog.x * SCALE, MARGIN + dog.y * SCALE, 10)
  draw.setColor(1, 1, 1)
  local keys = "Mouse: the dog     Click: bark     S, L: save, load     I: inspector"
  draw.print(keys .. "     Red sheep flee, and green ones graze", 36, 566)
  draw.print(notice, 36, 10)
end
