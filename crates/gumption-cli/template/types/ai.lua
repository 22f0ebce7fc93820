---@meta
-- The globals `ai`, `host`, `test` and `expect`, for lua-language-server. This file never runs.

---@class gumption.ai
---@field agent gumption.Marker Declares a key that holds an agent: nil at first, and once that agent is gone.
---@field PREVIOUS gumption.Marker As a transition's `to`, or for `self:go`: the state before.
---@field RUNNING gumption.Marker What a step returns to go on at the next update.
---@field PASS gumption.Marker What a handler returns to let the message climb on.
ai = {}

---Checks and compiles a behaviour with memory, which many agents can share.
---@param fields gumption.BrainFields
---@return gumption.Brain
function ai.brain(fields) end

---A whole small game.
---@param fields gumption.Scene
---@return gumption.Scene
function ai.scene(fields) end

---A map: open ground, rows of text, or a level file.
---@param fields gumption.GridFields
---@return gumption.Grid
function ai.grid(fields) end

---A navigation mesh, baked from a level's geometry. It is accepted wherever a grid is.
---@param fields gumption.MeshFields
---@return gumption.Mesh
function ai.navmesh(fields) end

---Declares a number that moves by `rate` a second and stays between `min` and `max`.
---@param fields gumption.Meter
---@return gumption.Marker
function ai.meter(fields) end

---Runs its children in order until one fails.
---@param children gumption.Sequence
---@return gumption.Behaviour
function ai.sequence(children) end

---Tries its children in order until one does not fail. An earlier one takes over when its trigger opens.
---@param children gumption.Selector
---@return gumption.Behaviour
function ai.selector(children) end

---Runs its children side by side.
---@param children gumption.Parallel
---@return gumption.Behaviour
function ai.parallel(children) end

---Repeats its child while that succeeds.
---@param fields gumption.Loop
---@return gumption.Behaviour
function ai.loop(fields) end

---Repeats its child while that fails.
---@param fields gumption.Retry
---@return gumption.Behaviour
function ai.retry(fields) end

---Runs one child, drawn by `weight`.
---@param children gumption.Random
---@return gumption.Behaviour
function ai.random(children) end

---Runs the next child on each entry.
---@param children gumption.Selector
---@return gumption.Behaviour
function ai.round_robin(children) end

---Swaps success and failure.
---@param node gumption.Child
---@return gumption.Behaviour
function ai.invert(node) end

---Never fails.
---@param node gumption.Child
---@return gumption.Behaviour
function ai.optional(node) end

---States, and the transitions between them.
---@param fields gumption.Machine
---@return gumption.Behaviour
function ai.machine(fields) end

---One layer runs and suppresses the rest: the earliest, or the most urgent, whose gate is open.
---@param layers gumption.Layers
---@return gumption.Behaviour
function ai.layers(layers) end

---A list in order of priority, whose items block later ones in the same lanes.
---@param items gumption.Actions
---@return gumption.Behaviour
function ai.actions(items) end

---Runs the option with the best score.
---@param options gumption.Utility
---@return gumption.Behaviour
function ai.utility(options) end

---Takes the best goal that has a plan, and runs the cheapest chain of tasks to it.
---@param fields gumption.Planner
---@return gumption.Behaviour
function ai.planner(fields) end

---In a method: the cheapest chain of tasks that makes the condition true.
---@param condition string
---@return gumption.Marker
function ai.achieve(condition) end

---Succeeds or fails at once.
---@param condition gumption.Condition
---@return gumption.Behaviour
function ai.check(condition) end

---Applies assignments such as `"a = 1; b += 2"`.
---@param assignments string|gumption.Step
---@return gumption.Behaviour
function ai.set(assignments) end

---Succeeds after so long. Without an argument it waits for ever.
---@param seconds? gumption.Amount
---@return gumption.Behaviour
function ai.wait(seconds) end

---Succeeds when the message comes.
---@param message string
---@return gumption.Behaviour
function ai.wait_for(message) end

---Succeeds when the condition holds.
---@param condition gumption.Condition
---@return gumption.Behaviour
function ai.wait_until(condition) end

---A function that may wait in the middle. It succeeds when it returns, unless with `false`.
---@param body fun(self: gumption.Agent, ...): ...
---@return gumption.Behaviour
function ai.script(body) end

---Gives the game a `start` command, and runs until the game finishes its ticket.
---@param name string
---@param args? table<string, any>
---@return gumption.Behaviour
function ai.act(name, args) end

---An argument of `ai.act` that is computed when the command starts.
---@param expression string|fun(self: gumption.Agent): any
---@return gumption.Marker
function ai.value(expression) end

---Walks to a position, or follows an agent.
---@param place gumption.Destination
---@param options? gumption.Move
---@return gumption.Behaviour
function ai.move_to(place, options) end

---Keeps a place beside an agent, for as long as that is there.
---@param place gumption.Destination
---@param options? { offset: vector?, within: number? } The offset's `x` is ahead of the leader, and its `y` to the side.
---@return gumption.Behaviour
function ai.follow(place, options) end

---Walks away by path, and succeeds once it is far enough.
---@param place gumption.Destination
---@param options? { distance: number? } By default 10.
---@return gumption.Behaviour
function ai.flee(place, options) end

---Walks from one random spot to another, for ever.
---@param fields gumption.Wander
---@return gumption.Behaviour
function ai.wander(fields) end

---Goes along with the bodies near it, for ever. The body needs a `radius`.
---@param fields gumption.Flock
---@return gumption.Behaviour
function ai.flock(fields) end

---Turns to face a position or an agent.
---@param place gumption.Destination
---@return gumption.Behaviour
function ai.look_at(place) end

---Walks to the thing with one of the tags that is nearest by path.
---@param fields gumption.Seek
---@return gumption.Behaviour
function ai.seek(fields) end

---Writes the best of many places or agents to a key.
---@param fields gumption.Pick
---@return gumption.Behaviour
function ai.pick(fields) end

---Carries out the orders in a list, the first one first.
---@param fields gumption.Queue
---@return gumption.Behaviour
function ai.queue(fields) end

---Makes the sense that writes this key forget its clue.
---@param key string
---@return gumption.Behaviour
function ai.use_up(key) end

---False for nil and for an agent that is gone.
---@param agent gumption.Agent?
---@return boolean
function ai.alive(agent) end

---Nil for nil and for an agent that is gone.
---@param agent gumption.Agent?
---@return string?
function ai.brain_name(agent) end

---False for nil and for an agent that is gone.
---@param agent gumption.Agent?
---@param tag string
---@return boolean
function ai.has_tag(agent, tag) end

---NaN if either is nil or gone.
---@param a gumption.Place?
---@param b gumption.Place?
---@return number
function ai.distance(a, b) end

---The centre of the cell that holds a place.
---@param place gumption.Place
---@return vector
function ai.cell(place) end

---Maps a consideration's input, from 0 to 1, to its score.
ai.curve = {}

---slope * x + offset
---@param shape? gumption.Linear
---@return gumption.Curve
function ai.curve.linear(shape) end

---a * x^2 + b * x + c
---@param shape? gumption.Quadratic
---@return gumption.Curve
function ai.curve.quadratic(shape) end

---(e^(rate * x) - 1) / (e^rate - 1)
---@param shape gumption.Rate
---@return gumption.Curve
function ai.curve.exponential(shape) end

---ln(1 + rate * x) / ln(1 + rate)
---@param shape gumption.Rate
---@return gumption.Curve
function ai.curve.log(shape) end

---An S that passes 0.5 at `midpoint`.
---@param shape? gumption.Logistic
---@return gumption.Curve
function ai.curve.logistic(shape) end

---A hump that peaks at `center`.
---@param shape? gumption.Bell
---@return gumption.Curve
function ai.curve.bell(shape) end

---1 from `at` on, else 0.
---@param shape? gumption.Threshold
---@return gumption.Curve
function ai.curve.step(shape) end

---Straight lines between points `{ x, y }`.
---@param points number[][]
---@return gumption.Curve
function ai.curve.points(points) end

---The functions that the game registered.
---@type table<string, fun(...): any>
host = {}

---A test, which gets a fresh world.
---@param name string
---@param body fun(world: gumption.World)
function test(name, body) end

---Fails the test unless the two are deeply equal, numbers within 1e-6.
---@param actual any
---@param wanted any
function expect(actual, wanted) end

---Runs a file once and gives its result. The path begins with `./` or `../`.
---@param path string
---@return any
function require(path) end
