-- Finds out by trial which of some words are fields of each kind of table, named as in the type definitions.

local function brain(run, fields)
  fields = fields or {}
  fields.name, fields.run = fields.name or "probe", fields.run or run
  return ai.brain(fields)
end

local function as_child(chooser)
  return function(fields) brain(chooser { fields }) end
end

local function as_chooser(chooser)
  return function(fields) brain(chooser(fields)) end
end

local function considering(consideration)
  brain(ai.utility { { considerations = { consideration } } })
end

local function as_curve(curve)
  return function(fields) considering { input = 0, curve = curve(fields) } end
end

local function with(fields, defaults)
  for name, value in defaults do
    if fields[name] == nil then fields[name] = value end
  end
  return fields
end

-- `as` is read only beside a sound `each`.
local function as_option(chooser_of)
  local function with_each(fields)
    fields.each = "list"
    brain(chooser_of(fields), { memory = { list = {} } })
  end
  return { with_each }
end

local function as_grid(defaults)
  return function(fields) ai.grid(with(fields, defaults)) end
end

-- These report every unknown field at once, up to a hundred.
local in_batches = {
  Behaviour = { as_child(ai.selector) },
  BrainFields = { function(fields) brain(nil, fields) end },
  State = { function(fields) brain(ai.machine { initial = "a", states = { a = fields } }) end },
  Transition = { function(fields) brain(ai.machine { initial = "a", states = { a = {} }, any = { fields } }) end },
  Layer = { as_child(ai.layers) },
  Item = { as_child(ai.actions) },
  Chance = { as_child(ai.random) },
  Option = as_option(function(option) return ai.utility { option } end),
  Consideration = { considering },
  Goal = as_option(function(goal) return ai.planner { goals = { goal } } end),
  Task = { function(fields) brain(ai.planner { goals = { { name = "g" } }, tasks = { fields } }) end },
  Method = { function(fields) brain(ai.planner { goals = { { name = "g", methods = { fields } } } }) end },
  Sequence = { as_chooser(ai.sequence) },
  Selector = { as_chooser(ai.selector), as_chooser(ai.round_robin) },
  Parallel = { as_chooser(ai.parallel) },
  Loop = { as_chooser(ai.loop) },
  Retry = { as_chooser(ai.retry) },
  Random = { as_chooser(ai.random) },
  Machine = { as_chooser(ai.machine) },
  Layers = { as_chooser(ai.layers) },
  Actions = { as_chooser(ai.actions) },
  Utility = { as_chooser(ai.utility) },
  Planner = { as_chooser(ai.planner) },
  Meter = { function(fields) brain(nil, { memory = { m = ai.meter(fields) } }) end },
  CurveLinear = { as_curve(ai.curve.linear) },
  CurveQuadratic = { as_curve(ai.curve.quadratic) },
  CurveExponential = { as_curve(ai.curve.exponential) },
  CurveLog = { as_curve(ai.curve.log) },
  CurveLogistic = { as_curve(ai.curve.logistic) },
  CurveBell = { as_curve(ai.curve.bell) },
  CurveStep = { as_curve(ai.curve.step) },
  Body = { function(fields) brain(nil, { body = fields }) end },
  Sight = { function(fields) brain(nil, { body = { sight = fields } }) end },
  Hearing = { function(fields) brain(nil, { body = { hearing = fields } }) end },
  Move = { function(fields) brain(ai.move_to("position", fields), { body = {} }) end },
  Seek = { function(fields) brain(ai.seek(fields), { body = {} }) end },
  Pick = { function(fields) brain(ai.pick(fields), { body = {} }) end, function(fields)
    fields.among = nil
    brain(ai.pick(fields))
  end },
  Queue = { as_chooser(ai.queue) },
  Claim = { function(fields) brain { claim = fields } end },
  Nearby = { function(fields) brain(ai.utility { { each = fields } }) end },
  Influence = { function(fields) brain(nil, { body = { influence = { a = fields } } }) end },
}

-- These stop at the first.
local singly = {
  Scene = { ai.scene },
  Tool = { function(fields) ai.scene { name = "probe", tools = { fields } } end },
  GridFields = { as_grid { width = 1, height = 1 }, as_grid { text = "." }, as_grid { file = "none.map" } },
  MeshFields = {
    function(fields) ai.navmesh(with(fields, { file = "none.obj" })) end,
    function(fields) ai.navmesh(with(fields, { vertices = {} })) end,
  },
}

local function try(class, make, words, batch, found)
  for first = 1, #words, batch do
    local fields = {}
    for at = first, math.min(first + batch - 1, #words) do
      fields[words[at]] = false
    end
    -- `extends` is known to all behaviours, but with a wrong value it would hide the other fields.
    if fields.extends ~= nil then fields.extends = {} end
    local _, complaint = pcall(make, table.clone(fields))
    complaint = tostring(complaint)
    for word in fields do
      local function says(text) return string.find(complaint, string.format(text, word), 1, true) end
      if not (says("unknown field `%s`") or says("`%s` has no meaning") or says("has no field `%s`")) then
        found[class .. "." .. word] = true
      end
    end
  end
end

return {
  surface = function(words)
    local found = {}
    for class, makers in in_batches do
      for _, make in makers do try(class, make, words, 40, found) end
    end
    for class, makers in singly do
      for _, make in makers do try(class, make, words, 1, found) end
    end
    local libraries = { ai = ai, ["ai.curve"] = ai.curve, bit32 = bit32, math = math, string = string, table = table,
      utf8 = utf8, vector = vector }
    for library, members in libraries do
      for name in members do found[library .. "." .. name] = true end
    end
    return found
  end,
}
