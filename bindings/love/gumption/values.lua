-- Lua values to the library's, and back.

local ffi = require("ffi")
local native = require((...):gsub("values$", "native"))
local C, fail = native.C, native.fail

local Vector = ffi.typeof("GumptionVector")
local DEEPEST = 200

local values = {}

local Agent = {}
function Agent:__tostring() return "agent " .. tostring(self.id):gsub("ULL", "") end

-- One table for each agent, because a 64-bit integer cannot be a table's key.
local agents = setmetatable({}, { __mode = "v" })

function values.agent(id)
  if id == 0 then return nil end
  local key = id < 2 ^ 53 and tonumber(id) or tostring(id)
  local agent = agents[key] or setmetatable({ id = ffi.cast("GumptionAgent", id) }, Agent)
  agents[key] = agent
  return agent
end

function values.id(agent)
  if getmetatable(agent) ~= Agent then fail("expected an agent, got " .. type(agent)) end
  return agent.id
end

function values.vector(x, y, z) return Vector(x, y, z or 0) end

--- A copy of a vector, or of a table with `x` and `y`.
function values.place(place)
  if type(place) ~= "table" and not ffi.istype(Vector, place) then fail("expected a vector, got " .. type(place)) end
  return Vector(place.x, place.y, place.z or 0)
end

local function write(raw, value, anchors, depth)
  local kind = type(value)
  if kind == "boolean" then
    raw.type, raw.as.boolean = C.GUMPTION_TYPE_BOOLEAN, value and 1 or 0
  elseif kind == "number" then
    raw.type, raw.as.number = C.GUMPTION_TYPE_NUMBER, value
  elseif kind == "string" then
    anchors[#anchors + 1] = value
    raw.type, raw.length, raw.as.string = C.GUMPTION_TYPE_STRING, #value, value
  elseif ffi.istype(Vector, value) then
    raw.type, raw.as.vector = C.GUMPTION_TYPE_VECTOR, value
  elseif getmetatable(value) == Agent then
    raw.type, raw.as.agent = C.GUMPTION_TYPE_AGENT, value.id
  elseif kind == "table" then
    if depth >= DEEPEST then fail("the table holds itself, or is nested too deeply") end
    local count = 0
    for _ in next, value do count = count + 1 end
    local entries, at = ffi.new("GumptionEntry[?]", count), 0
    anchors[#anchors + 1] = entries
    for key, inner in next, value do
      write(entries[at].key, key, anchors, depth + 1)
      write(entries[at].value, inner, anchors, depth + 1)
      at = at + 1
    end
    raw.type, raw.length, raw.as.entries = C.GUMPTION_TYPE_TABLE, count, entries
  elseif value ~= nil then
    fail("a " .. kind .. " cannot be given to a brain")
  end
end

--- An array of the library's values. What they point to is put in `anchors`, which must outlive their use.
function values.write(anchors, ...)
  local raw = ffi.new("GumptionValue[?]", select("#", ...))
  anchors[#anchors + 1] = raw
  for index = 1, select("#", ...) do write(raw[index - 1], (select(index, ...)), anchors, 0) end
  return raw
end

function values.read(raw)
  local kind = raw.type
  if kind == C.GUMPTION_TYPE_NUMBER then return raw.as.number end
  if kind == C.GUMPTION_TYPE_BOOLEAN then return raw.as.boolean ~= 0 end
  if kind == C.GUMPTION_TYPE_STRING then return ffi.string(raw.as.string, raw.length) end
  if kind == C.GUMPTION_TYPE_VECTOR then return Vector(raw.as.vector) end
  if kind == C.GUMPTION_TYPE_AGENT then return values.agent(raw.as.agent) end
  if kind ~= C.GUMPTION_TYPE_TABLE then return nil end
  local result = {}
  for at = 0, raw.length - 1 do result[values.read(raw.as.entries[at].key)] = values.read(raw.as.entries[at].value) end
  return result
end

local function same(value) return value end

--- For each type of key: its format, its C type, and the ways in and out.
values.formats = {
  number = { format = C.GUMPTION_KEY_DOUBLE, element = "double", write = same, read = same },
  boolean = { format = C.GUMPTION_KEY_BOOL, element = "bool", write = same, read = same },
  vector = { format = C.GUMPTION_KEY_VECTOR, element = "GumptionVector", write = values.place, read = Vector },
  -- A list cannot hold nil, so false stands for no agent.
  agent = {
    format = C.GUMPTION_KEY_AGENT,
    element = "GumptionAgent",
    write = function(agent) return agent and values.id(agent) or 0 end,
    read = function(id) return values.agent(id) or false end,
  },
}

for _, kind in pairs(values.formats) do
  kind.array, kind.size = ffi.typeof(kind.element .. "[?]"), ffi.sizeof(kind.element)
end

return values
