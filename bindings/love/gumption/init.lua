-- Gumption for LÖVE and LuaJIT. The guide is docs/love.md.

local ffi = require("ffi")
local folder = (...):gsub("%.init$", "")
local native, values = require(folder .. ".native"), require(folder .. ".values")
local Scripts = require(folder .. ".scripts")
local C, call, fail, id = native.C, native.call, native.fail, values.id

local gumption = { vector = values.vector, agent = values.agent }

local World = {}
World.__index = World

-- Room for results. Each is read as soon as its call returns, so all calls can share them.
local function room(kind) return ffi.new(kind .. "[1]") end
local handle, number, size, flag = room("uint64_t"), room("double"), room("size_t"), room("bool")
local text, value, bytes = room("const char *"), room("GumptionValue"), room("const uint8_t *")
local agents, vectors = room("const GumptionAgent *"), room("const GumptionVector *")
local commands, logs = room("GumptionCommandList"), room("GumptionLogList")
local info, grid = room("const GumptionInfo *"), room("const GumptionGrid *")

local Bytes = ffi.typeof("uint8_t[?]")

local KINDS = {
  [C.GUMPTION_COMMAND_START] = "start", [C.GUMPTION_COMMAND_CANCEL] = "cancel", [C.GUMPTION_COMMAND_EVENT] = "event",
}
local LEVELS = {
  [C.GUMPTION_LOG_INFO] = "info", [C.GUMPTION_LOG_WARNING] = "warning", [C.GUMPTION_LOG_ERROR] = "error",
}

local function use(world, name, ...) call(name, world.handle, ...) end

--- Calls a function whose last argument takes its result.
local function get(result, world, name, ...)
  local arguments, count = { ... }, select("#", ...) + 1
  arguments[count] = result
  use(world, name, unpack(arguments, 1, count))
  return result[0]
end

local function get_value(...) return values.read(get(value, ...)) end

local function list(first, count, convert)
  local result = {}
  for at = 1, tonumber(count) do result[at] = convert(first[at - 1]) end
  return result
end

--- The library copies its arguments before it calls back, so only the latest need to be kept from the collector.
local function data(world, ...)
  world.anchors = {}
  return values.write(world.anchors, ...)
end

local function buffer(world, contents)
  if type(contents) ~= "string" then fail("expected a string, got " .. type(contents)) end
  world.anchors = { contents }
  return ffi.cast("const uint8_t *", contents), #contents
end

local function tickets(policy)
  if policy ~= nil and policy ~= "restart" and policy ~= "keep" then fail('tickets are "restart" or "keep"') end
  return policy == "keep" and C.GUMPTION_TICKETS_KEEP or C.GUMPTION_TICKETS_RESTART
end

--- The FFI would wrap a number that is out of range, and so make a wall of the cost 256.
local function whole(given, most, what)
  if type(given) ~= "number" or given % 1 ~= 0 or given < 0 or given > most then
    fail(("%s must be a whole number from 0 to %.0f, not %s"):format(what, most, tostring(given)))
  end
  return given
end

local function cost(given) return whole(given, 255, "a cost") end

local function options_of(given, known)
  for name in pairs(given or {}) do
    if not known[name] then fail(("unknown option `%s`"):format(tostring(name))) end
  end
  return given or {}
end

local function copy_scripts(world)
  for path, contents in pairs(world.scripts:read_others()) do
    use(world, "gumption_put_file", path, buffer(world, contents))
  end
end

--- Options: `folder` (in the game, or else on disk), `seed` and `threads`.
function gumption.world(options)
  options = options_of(options, { folder = true, seed = true, threads = true })
  local raw = ffi.new("GumptionOptions", { seed = options.seed, threads = options.threads })
  raw.size = ffi.sizeof(raw)
  local world = setmetatable({ anchors = {}, callbacks = {}, scripts = Scripts.find(options.folder) }, World)
  local function create(path)
    raw.folder = path
    return native.try("gumption_create_world", raw, handle)
  end
  if not (world.scripts and world.scripts:open(create)) then
    raw.folder = not world.scripts and options.folder or nil
    call("gumption_create_world", raw, handle)
  end
  local made, callbacks = handle[0], world.callbacks
  world.handle = made
  world.guard = ffi.gc(ffi.new("char[1]"), function()
    C.gumption_destroy_world(made)
    for _, callback in pairs(callbacks) do callback:free() end
  end)
  if world.scripts then copy_scripts(world) end
  return world
end

--- Frees the world now, and not when it is collected.
function World:destroy()
  use(self, "gumption_destroy_world")
  ffi.gc(self.guard, nil)
  for _, callback in pairs(self.callbacks) do callback:free() end
end

function World:set_limit(name, limit) use(self, "gumption_set_limit", name, whole(limit, 2 ^ 53, "a limit")) end

function World:tick(dt)
  use(self, "gumption_tick", dt)
  local failure = self.sight_failure
  self.sight_failure = nil
  if failure then error(failure, 0) end
end

function World:info()
  local raw = get(info, self, "gumption_info")
  return { time = raw.time, ticks = tonumber(raw.ticks), agents = tonumber(raw.agents) }
end

-- Scripts

function World:put_file(path, contents)
  use(self, "gumption_put_file", path, buffer(self, contents))
  if self.scripts then self.scripts.replaced[path] = true end
end

function World:load_script(path) use(self, "gumption_load_script", path) end
function World:brain(name) return get(handle, self, "gumption_find_brain", name) end

function World:call(path, name, ...)
  return get_value(self, "gumption_call", path, name, data(self, ...), select("#", ...))
end

function World:load_scene(path, start) use(self, "gumption_load_scene", path, start ~= false) end
--- On the cell `x`, `y`, or on the place `x`.
function World:use_tool(name, x, y)
  if y then return use(self, "gumption_use_tool", name, x, y) end
  use(self, "gumption_use_tool_at", name, values.place(x))
end

function World:report() return get_value(self, "gumption_report") end

--- Gives what was kept; nil if no file has changed; or nil and the mistakes, which should not end the game.
function World:reload()
  if self.scripts then copy_scripts(self) end
  local succeeded, mistakes = native.try("gumption_reload", self.handle, text)
  if not succeeded then return nil, mistakes end
  return text[0] ~= nil and ffi.string(text[0]) or nil
end

-- Agents and memory

function World:spawn(brain, memory)
  return values.agent(get(handle, self, "gumption_spawn", brain, data(self, memory)))
end

function World:remove(agent) use(self, "gumption_remove", id(agent)) end
function World:set_brain(agent, brain) use(self, "gumption_set_brain", id(agent), brain) end
function World:set_every(agent, seconds) use(self, "gumption_set_every", id(agent), seconds) end

function World:agents(brain)
  use(self, "gumption_agents", brain or 0, agents, size)
  return list(agents[0], size[0], values.agent)
end

function World:brain_of(agent)
  local brain = get(handle, self, "gumption_brain_of", id(agent))
  return brain ~= 0 and brain or nil
end

function World:get(agent, key) return get_value(self, "gumption_get", id(agent), key) end
function World:set(agent, key, given) use(self, "gumption_set", id(agent), key, data(self, given)) end
function World:get_shared(key) return get_value(self, "gumption_get_shared", key) end
function World:set_shared(key, given) use(self, "gumption_set_shared", key, data(self, given)) end
function World:append(agent, key, given) use(self, "gumption_append", id(agent), key, data(self, given)) end
function World:append_shared(key, given) use(self, "gumption_append_shared", key, data(self, given)) end
function World:get_config(brain, key) return get_value(self, "gumption_get_config", brain, key) end
function World:set_config(brain, key, given) use(self, "gumption_set_config", brain, key, data(self, given)) end
function World:look(brain) return get_value(self, "gumption_look", brain) end

function World:key(brain, name, type_name)
  local kind = values.formats[type_name] or fail('a key is of the type "number", "boolean", "vector" or "agent"')
  return { handle = get(handle, self, "gumption_find_key", brain, name, kind.format), kind = kind }
end

local function array(make, items, convert)
  local raw = make(#items)
  for at = 1, #items do raw[at - 1] = convert(items[at]) end
  return raw
end

local function bulk(world, for_list, for_brain, whose, key, raw, count)
  local is_list = type(whose) == "table"
  local rows = is_list and array(values.formats.agent.array, whose, id) or whose
  use(world, is_list and for_list or for_brain, rows, key.handle, raw, count, key.kind.size)
end

--- `whose` is a list of agents, or a brain for all of its own in the order of `agents`.
function World:read(whose, key)
  local is_list, kind = type(whose) == "table", key.kind
  local count = is_list and #whose or tonumber(get(size, self, "gumption_agents", whose, agents))
  local raw = kind.array(count)
  bulk(self, "gumption_read", "gumption_read_column", whose, key, raw, count)
  -- The elements of `raw` are references into it, so it must outlive the loop.
  self.anchors = { raw }
  return list(raw, count, kind.read)
end

function World:write(whose, key, given)
  local is_list, kind = type(whose) == "table", key.kind
  if is_list and #whose ~= #given then fail(("there are %d agents but %d values"):format(#whose, #given)) end
  local raw = array(kind.array, given, kind.write)
  bulk(self, "gumption_write", "gumption_write_column", whose, key, raw, #given)
end

-- Commands, messages and host functions

local function command(raw)
  local ticket = raw.ticket ~= 0 and tonumber(raw.ticket) or nil
  local name, agent, args = ffi.string(raw.name), values.agent(raw.agent), values.read(raw.args)
  return { kind = KINDS[raw.kind], name = name, agent = agent, args = args, ticket = ticket }
end

function World:commands()
  use(self, "gumption_drain_commands", commands, size)
  return list(commands[0], size[0], command)
end

--- Takes a ticket or a list of them, and counts those that were not stale.
function World:finish(given, succeeded)
  given = type(given) == "table" and given or { given }
  local raw = ffi.new("GumptionTicket[?]", #given, given)
  return tonumber(get(size, self, "gumption_finish", raw, #given, succeeded ~= false))
end

function World:send(agent, name, given, delay)
  use(self, "gumption_send", id(agent), name, data(self, given), delay or 0)
end

function World:broadcast(name, given) use(self, "gumption_broadcast", name, data(self, given)) end

--- Gives the answer, and whether there was one.
function World:ask(agent, name, given)
  local answered = get(flag, self, "gumption_ask", id(agent), name, data(self, given), value)
  return values.read(value[0]), answered
end

local function install(world, slot, callback, ...)
  local succeeded, message = native.try(...)
  if not succeeded then
    callback:free()
    fail(message)
  end
  if world.callbacks[slot] then world.callbacks[slot]:free() end
  world.callbacks[slot] = callback
end

--- Scripts call `host.name(...)`, and `answer(agent, ...)` gives the result. An error in it is a script error.
function World:register(name, answer)
  local anchors
  local function run(raw)
    local count = tonumber(raw.count)
    local result = answer(values.agent(raw.agent), unpack(list(raw.arguments, count, values.read), 1, count))
    anchors = {}
    C.gumption_return(raw, values.write(anchors, result))
  end
  local callback = ffi.cast("GumptionHostFunction", function(_, raw)
    local succeeded, failure = pcall(run, raw)
    if not succeeded then
      C.gumption_raise(raw, type(failure) == "string" and failure or "an error that is not a string")
    end
  end)
  install(self, name, callback, "gumption_register", self.handle, name, callback, nil)
end

-- The ground and bodies

--- `cells` is a list, row by row: 0 for a wall, or else the cost of entering. Without it all is open.
function World:set_grid(width, height, moves, cells)
  if cells and #cells ~= width * height then
    fail(("a grid of %d by %d does not have %d cells"):format(width, height, #cells))
  end
  use(self, "gumption_set_grid", width, height, moves or 8, cells and array(Bytes, cells, cost))
end

function World:grid()
  local raw = get(grid, self, "gumption_grid")
  if raw == nil then return nil end
  local cells = list(raw.cells, raw.width * raw.height, tonumber)
  return { width = raw.width, height = raw.height, moves = raw.moves, cells = cells }
end

function World:set_cell(x, y, given) use(self, "gumption_set_cell", x, y, cost(given)) end

local function axis(name)
  return name == "y" and C.GUMPTION_UP_Y or name == "z" and C.GUMPTION_UP_Z or fail('up is "y" or "z"')
end

local function indices(faces)
  local all = {}
  for _, face in ipairs(faces) do
    for _, vertex in ipairs(face) do all[#all + 1] = whole(vertex - 1, 2 ^ 31, "a vertex's number less 1") end
  end
  return ffi.new("uint32_t[?]", #all, all), #all
end

local MESH_FIELDS = {
  vertices = true, faces = true, baked = true, up = true, areas = true, links = true,
  radius = true, height = true, climb = true, slope = true, cell = true,
}

--- Takes the fields of `ai.navmesh`, with `vertices` and `faces` in place of a file.
function World:set_mesh(given)
  given = options_of(given, MESH_FIELDS)
  local vertices, faces, links, names, numbers = given.vertices or {}, given.faces or {}, given.links or {}, {}, {}
  for name in pairs(given.areas or {}) do names[#names + 1] = name end
  table.sort(names)
  for at, name in ipairs(names) do numbers[name] = at end
  local fields = {
    up = axis(given.up or "y"), is_baked = given.baked and 1 or 0,
    radius = given.radius, height = given.height, climb = given.climb, slope = given.slope, cell = given.cell,
    vertex_count = #vertices, face_count = #faces, area_count = #names, link_count = #links,
    vertices = array(values.formats.vector.array, vertices, values.place),
    face_sizes = array(ffi.typeof("uint32_t[?]"), faces, function(face) return #face end),
    face_areas = array(Bytes, faces, function(face) return numbers[face.name] or 0 end),
    areas = array(ffi.typeof("GumptionArea[?]"), names, function(name)
      local area = options_of(given.areas[name], { box = true, cost = true, open = true, see_through = true })
      return {
        name = name, low = area.box and values.place(area.box[1]), high = area.box and values.place(area.box[2]),
        cost = cost(area.cost or 1), is_closed = area.open == false, is_see_through = area.see_through or false,
      }
    end),
    links = array(ffi.typeof("GumptionLink[?]"), links, function(link)
      options_of(link, { name = true, from = true, to = true, cost = true, one_way = true })
      local from, to = values.place(link.from), values.place(link.to)
      return { name = link.name, from = from, to = to, cost = cost(link.cost or 1), is_one_way = link.one_way or false }
    end),
  }
  fields.size, fields.indices, fields.index_count = ffi.sizeof("GumptionMesh"), indices(faces)
  self.anchors = { fields, given }
  use(self, "gumption_set_mesh", ffi.new("GumptionMesh", fields))
end

function World:set_area(name, given) use(self, "gumption_set_area", name, cost(given)) end
function World:set_up(up) use(self, "gumption_set_up", axis(up)) end

function World:locate(position)
  local located = values.vector(0, 0)
  return get(flag, self, "gumption_locate", values.place(position), located) and located or nil
end

function World:set_game_movement(by_game) use(self, "gumption_set_game_movement", by_game) end
function World:noise(position, loudness, name) use(self, "gumption_noise", values.place(position), loudness, name) end

function World:broadcast_within(position, radius, name, given)
  use(self, "gumption_broadcast_within", values.place(position), radius, name, data(self, given))
end

function World:path(agent)
  use(self, "gumption_path", id(agent), vectors, size)
  return list(vectors[0], size[0], values.place)
end

function World:nearby(position, radius, tags)
  tags = type(tags) == "table" and tags or { tags }
  self.anchors = tags
  local names = ffi.new("const char *[?]", #tags, tags)
  use(self, "gumption_nearby", values.place(position), radius, names, #tags, agents, size)
  return list(agents[0], size[0], values.agent)
end

--- `is_clear(from, to, observer, target)`, or nil for the grid's walls. An error in it is raised when `tick` ends.
function World:set_line_of_sight(is_clear)
  if not is_clear then return use(self, "gumption_set_line_of_sight", nil, nil) end
  local callback = ffi.cast("GumptionSightFunction", function(_, line)
    local observer, target = values.agent(line.observer), values.agent(line.target)
    local succeeded, result = pcall(is_clear, values.place(line.from), values.place(line.to), observer, target)
    if not succeeded then self.sight_failure = self.sight_failure or result end
    return succeeded and result and 1 or 0
  end)
  install(self, World.set_line_of_sight, callback, "gumption_set_line_of_sight", self.handle, callback, nil)
end

-- Saves

local function get_bytes(...)
  local length = get(size, ...)
  return ffi.string(bytes[0], length)
end

function World:hash() return bit.tohex(get(handle, self, "gumption_hash"), 16) end
function World:create_snapshot() return get(handle, self, "gumption_create_snapshot") end
function World:restore(snapshot, policy) use(self, "gumption_restore", snapshot, tickets(policy)) end
function World:destroy_snapshot(snapshot) use(self, "gumption_destroy_snapshot", snapshot) end
function World:save() return get_bytes(self, "gumption_save", bytes) end
function World:save_agent(agent) return get_bytes(self, "gumption_save_agent", id(agent), bytes) end
function World:load_agent(save) return values.agent(get(handle, self, "gumption_load_agent", buffer(self, save))) end
function World:start_recording() use(self, "gumption_start_recording") end
function World:stop_recording() use(self, "gumption_stop_recording") end
function World:recording() return get_bytes(self, "gumption_recording", bytes) end

--- Under LÖVE, a path that is not absolute is in the save directory.
function World:record_to(path)
  if love and love.filesystem and not (path:find("^[/\\]") or path:find("^%a:")) then
    -- The first write makes the save directory.
    assert(love.filesystem.append(path, ""))
    path = love.filesystem.getSaveDirectory() .. "/" .. path
  end
  use(self, "gumption_record_to", path)
end

function World:load(save, policy)
  local first, length = buffer(self, save)
  return ffi.string(get(text, self, "gumption_load", first, length, tickets(policy)))
end

-- Logs, explanations and the inspector

local function log(raw)
  local entry = { level = LEVELS[raw.level], text = ffi.string(raw.text), count = tonumber(raw.count) }
  entry.agent = values.agent(raw.agent)
  if raw.line > 0 then entry.file, entry.line = ffi.string(raw.file), raw.line end
  return entry
end

function World:logs()
  use(self, "gumption_drain_logs", logs, size)
  return list(logs[0], size[0], log)
end

function World:active(agent) return get_value(self, "gumption_active", id(agent)) end
function World:plan(agent) return get_value(self, "gumption_plan", id(agent)) end
function World:score(agent, name) return get(number, self, "gumption_score", id(agent), name) end
function World:why(agent, name) return ffi.string(get(text, self, "gumption_why", id(agent), name)) end

--- Options: `port`, `address` and `token`. Gives the page's address.
function World:start_inspector(options)
  self.anchors = options_of(options, { port = true, address = true, token = true })
  local raw = ffi.new("GumptionInspectorOptions", self.anchors)
  raw.size = ffi.sizeof(raw)
  return ffi.string(get(text, self, "gumption_start_inspector", raw))
end

function World:update_inspector() return get(number, self, "gumption_update_inspector") end
function World:stop_inspector() use(self, "gumption_stop_inspector") end

return gumption
