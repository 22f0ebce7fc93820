-- Random nests of every chooser, held to the rules that no combination may break.

local dice = require("./support").dice

local KEYS = { "a", "b", "c" }
local SEEDS, TICKS = 12, 40

-- With `awake`, conditions are functions, so the same brain can never sleep.
local function random_brain(seed, awake)
  local roll = dice(seed)
  local node

  local function condition()
    local key, wanted, level = KEYS[roll(3)], roll(2) == 1, roll(8) + 0.1
    if roll(4) == 1 then
      return if awake then function(self) return self.m > level end else `m > {level}`
    end
    return if awake then function(self) return self[key] == wanted end else `{key} == {wanted}`
  end

  local function children(fields, path, depth, decorate)
    for index = 1, roll(2) + 1 do
      table.insert(fields, node(`{path}/{index}`, depth - 1, decorate and decorate(index) or {}))
    end
    return fields
  end

  local function state(path, depth, other)
    local transition = ({ { when = condition() }, { after = roll(3) }, { on = "poke" }, { result = "failure" } })[roll(4)]
    transition.to = other
    return {
      transitions = { transition },
      on = { jump = if roll(2) == 1 then function(self) self:go(other) end else nil },
      final = if roll(6) == 1 then "success" else nil,
      run = node(path, depth - 1, {}),
    }
  end

  local function body(path, depth)
    if depth == 0 then
      local key = KEYS[roll(3)]
      return ({ ai.wait(), ai.wait(roll(3)), ai.wait(0.5), ai.check(condition()), ai.set(`{key} = not {key}`), ai.set("m = 0") })[roll(6)]
    end
    local kind = roll(11)
    if kind == 1 then
      return ai.sequence(children({}, path, depth))
    elseif kind == 2 then
      return ai.selector(children({}, path, depth))
    elseif kind == 3 then
      return ai.parallel(children({ need = ({ "all", "any", "first" })[roll(3)] }, path, depth))
    elseif kind == 4 then
      return ai.layers(children({ margin = 1 }, path, depth, function(index) return { urgency = if index == 1 then "m" else index } end))
    elseif kind == 5 then
      return ai.actions(children({ lanes = { "x", "y" } }, path, depth, function()
        return { lanes = ({ { "x" }, { "y" }, { "x", "y" } })[roll(3)], blocking = if roll(3) == 1 then condition() else nil }
      end))
    elseif kind == 6 then
      return ai.utility(children({ every = roll(2) - 1 }, path, depth, function()
        return { weight = roll(3), considerations = { if roll(2) == 1 then { input = condition() } else { input = "m", range = { -1, 9 } } } }
      end))
    elseif kind == 7 then
      return ai.machine {
        initial = "one",
        history = roll(2) == 1,
        any = { { to = "two", when = condition() } },
        states = { one = state(`{path}/1`, depth, "two"), two = state(`{path}/2`, depth, "one") },
      }
    elseif kind == 8 then
      return ai.planner {
        goals = children({}, `{path}/g`, depth, function(index) return { pre = KEYS[index], post = `{KEYS[index]} = false`, weight = roll(3) } end),
        tasks = children({}, `{path}/t`, depth, function(index) return { post = `{KEYS[index]} = true` } end),
      }
    elseif kind == 9 then
      return ai.retry { attempts = 2, recover = node(`{path}/2`, 0, {}), node(`{path}/1`, depth - 1, {}) }
    elseif kind == 10 then
      return ai.round_robin(children({}, path, depth))
    end
    return ai.loop { node(`{path}/1`, depth - 1, {}) }
  end

  function node(path, depth, fields)
    local function sometimes(value)
      return if roll(6) == 1 then value else nil
    end
    fields.name = path
    fields.start, fields.when, fields.done = sometimes(condition()), sometimes(condition()), sometimes(condition())
    fields.cooldown, fields.timeout, fields.commit = sometimes(roll(3)), sometimes(roll(4)), sometimes(true)
    fields.on_enter = function(self) self:log(`+{path}`) end
    fields.on_exit = function(self, reason) self:log(`-{path} {reason}`) end
    fields.run = body(path, depth)
    return fields
  end

  return ai.brain {
    name = "subject",
    memory = { a = false, b = true, c = false, m = ai.meter { rate = 1, min = 0, max = 9 } },
    run = node("r", 3, {}),
  }
end

-- Plays the seed's inputs to one agent, removes it, and gives its log with a mark after each tick.
local function play(world, seed, brain, between)
  local roll, log = dice(seed + 500), {}
  local agent = world:spawn(brain)
  for tick = 1, TICKS do
    local event = roll(12)
    if event <= 3 then
      agent[KEYS[event]] = not agent[KEYS[event]]
    elseif event <= 5 then
      world:send(agent, if event == 4 then "poke" else "jump")
    end
    if tick == TICKS then
      world:remove(agent)
    end
    world:tick(0.5)
    for _, line in world:log() do
      table.insert(log, line)
    end
    table.insert(log, `tick {tick}`)
    if between then
      between(tick)
    end
  end
  return log
end

local function expect_nested_pairs(log)
  local running = {}
  for _, line in log do
    local sign, path = string.match(line, "^([+-])(%S+)")
    if sign then
      expect({ line, running[path] }, { line, if sign == "-" then true else nil })
      for other in running do
        expect({ line, string.sub(other, 1, #path + 1) == `{path}/` }, { line, false })
      end
      running[path] = if sign == "+" then true else nil
    end
  end
  expect(running, {})
end

for seed = 1, SEEDS do
  test(`random brain {seed} pairs its entries and exits, and runs alike awake, loaded and reloaded`, function(world)
    local empty = world:save()
    local brain = random_brain(seed)
    local log = play(world, seed, brain)
    expect_nested_pairs(log)

    world:load(empty)
    expect(play(world, seed, brain, function(tick)
      world:load(world:save())
      if tick % 8 == 0 then
        world:reload(random_brain(seed))
      end
    end), log)

    world:load(empty)
    expect(play(world, seed, random_brain(seed, true)), log)
  end)

  test(`random brain {seed} pairs its entries and exits when it is reloaded as other brains`, function(world)
    expect_nested_pairs(play(world, seed, random_brain(seed), function(tick)
      if tick % 4 == 0 then
        world:reload(random_brain(seed + tick))
      end
    end))
  end)
end
