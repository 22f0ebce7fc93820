-- What the random programs of `plain_tables.rs` begin with. It runs on plain Luau too.
local ITEMS = table.freeze { sword = table.freeze { damage = 3 }, bow = table.freeze { damage = 3 } }
local ROOTS = { "a", "b", "c" }

local Counter = {}
Counter.__index = Counter
function Counter.new() return setmetatable({ n = 0 }, Counter) end
function Counter:bump() rawset(self, "n", (tonumber(rawget(self, "n")) or 0) + 1) end

local Sum = { __add = function(a, b) return (tonumber(a.n) or 0) + b end }

local function label(key)
  return if key == ITEMS.sword then "sword" elseif key == ITEMS.bow then "bow" else `{typeof(key)} {key}`
end

-- Lua leaves the order of `pairs` open.
local function keys(t)
  local list = {}
  for key in pairs(t) do table.insert(list, key) end
  table.sort(list, function(a, b) return label(a) < label(b) end)
  return list
end

local function changes(value) return type(value) == "table" and not table.isfrozen(value) end

local function collect(t, found)
  if changes(t) and not table.find(found, t) then
    table.insert(found, t)
    for _, key in keys(t) do collect(t[key], found) end
  end
  return found
end

local function pick(self, number)
  local found = {}
  for _, root in ROOTS do collect(self[root], found) end
  collect(self.world.d, found)
  return found[number % #found + 1]
end

local function fits(value, into) return not table.find(collect(value, {}), into) end

-- Lua leaves `#` of a list with holes open too.
local function whole(t)
  local count = 0
  for key in t do count += if type(key) == "number" then 1 else 0 end
  for index = 1, count do
    if t[index] == nil then return false end
  end
  return true
end

local function describe(value, seen)
  if not changes(value) then return label(value) end
  if seen[value] then return `table {seen[value]}` end
  seen.count += 1
  seen[value] = seen.count
  local class = getmetatable(value)
  local parts = { if class == Counter then "counter" elseif class == Sum then `sum {value + 1}` else "plain" }
  if whole(value) then table.insert(parts, `{#value} {rawlen(value)} {select("#", unpack(value))}`) end
  for index in ipairs(value) do table.insert(parts, index) end
  for _, key in keys(value) do table.insert(parts, `{label(key)} = {describe(rawget(value, key), seen)}`) end
  return `\{{table.concat(parts, ", ")}} {next(value) == nil}`
end

local function state(self)
  local seen = { count = 0 }
  return `{describe(self.a, seen)} {describe(self.b, seen)} {describe(self.c, seen)} {describe(self.world.d, seen)}`
end
