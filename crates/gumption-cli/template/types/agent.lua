---@meta
-- What `self` can do, for lua-language-server. This file never runs.

---@alias gumption.Place vector|gumption.Agent

---@class gumption.Brain
---@field name string
---@field config table<string, any>

---An agent. Its keys are those of its brain's `memory`, and only the agent itself can call its methods.
---@class gumption.Agent
---@field config table<string, any> The brain's constants.
---@field data table<string, any> The keys of this behaviour and of those around it.
---@field world table<string, any> The keys that all agents share.
---@field position vector With a `body`.
---@field heading number With a `body`: radians from the x axis.
---@field velocity vector With a body that has a `radius`: cells a second.
---@field [string] any
local Agent = {}

---Asks a machine around or below this behaviour to change state.
---@param state string|gumption.Marker A state, or `ai.PREVIOUS`.
function Agent:go(state) end

---Sends a message, which comes at the next tick or after `delay` seconds.
---@param agent gumption.Agent
---@param name string
---@param data? any
---@param delay? number
function Agent:send(agent, name, data, delay) end

---Sends a message to every other agent that listens for it.
---@param name string
---@param data? any
function Agent:broadcast(name, data) end

---Gives the game an `event` command.
---@param name string
---@param data? any
function Agent:emit(name, data) end

---Writes a line to the log.
---@param ... any
function Agent:log(...) end

---Makes an agent, whose first tick is the next.
---@param brain gumption.Brain|string
---@param memory? table<string, any>
---@return gumption.Agent
function Agent:spawn(brain, memory) end

---Exits and vanishes at the next tick.
function Agent:remove() end

---Moves to another brain at the next tick, as a reload would.
---@param brain gumption.Brain|string
function Agent:become(brain) end

---Seconds since the world began.
---@return number
function Agent:time() end

---Whether the grid or the mesh has ground there, open or not.
---@param place gumption.Place
---@return boolean
function Agent:is_on_grid(place) end

---Off the grid, all is wall.
---@param place gumption.Place
---@return boolean
function Agent:is_wall(place) end

---What a path pays for that cell.
---@param place gumption.Place
---@return integer
function Agent:cost(place) end

---The name of the mesh's area there.
---@param place gumption.Place
---@return string?
function Agent:area(place) end

---The place as it is on open ground: on a mesh, at the floor's height and clear of walls. It is nil in a wall.
---@param place gumption.Place
---@return vector?
function Agent:locate(place) end

---The bodies in that cell.
---@param place gumption.Place
---@param tags? gumption.Tags
---@return gumption.Agent[]
function Agent:bodies_at(place, tags) end

---The other bodies within the radius, nearest first.
---@param radius number
---@param tags? gumption.Tags
---@return gumption.Agent[]
function Agent:nearby(radius, tags) end

---The nearest other body within the radius.
---@param radius number
---@param tags? gumption.Tags
---@return gumption.Agent?
function Agent:nearest(radius, tags) end

---The next cells to walk, or all of them.
---@param count? integer
---@return vector[]
function Agent:path(count) end

---Whether a path leads there, or from there to `other_place`.
---@param place gumption.Place
---@param other_place? gumption.Place
---@return boolean
function Agent:can_reach(place, other_place) end

---Whether no wall is between the agent and `place`, or between the two places.
---@param place gumption.Place
---@param other_place? gumption.Place
---@return boolean
function Agent:line_of_sight(place, other_place) end

---The length of the way that a move would take from the agent to `place`, or between the two; `math.huge` if there is none.
---@param place gumption.Place
---@param other_place? gumption.Place
---@return number
function Agent:path_length(place, other_place) end

---The sum of what all bodies spread there under that name.
---@param name string
---@param place gumption.Place
---@return number
function Agent:influence(name, place) end

---How many of the agent's slots of that name nobody holds.
---@param agent gumption.Agent
---@param slot string
---@return integer
function Agent:free_slots(agent, slot) end

---Who holds them, in the order of the slots.
---@param agent gumption.Agent
---@param slot string
---@return gumption.Agent[]
function Agent:slot_holders(agent, slot) end

---Makes a sound that carries `loudness` cells.
---@param loudness number
---@param name? string
function Agent:noise(loudness, name) end

---Sends a message to each body that listens and is that near.
---@param radius number
---@param name string
---@param data? any
function Agent:broadcast_within(radius, name, data) end

---In a script: waits that long. With 0 it waits for the next tick, and without an argument for ever.
---@param seconds? number
function Agent:wait(seconds) end

---In a script: waits until the condition holds, and says whether it did in time.
---@param condition string|fun(self: gumption.Agent): any
---@param timeout? number
---@return boolean
function Agent:wait_until(condition, timeout) end

---In a script: waits for a message.
---@param message string
---@param timeout? number
---@return boolean has_come
---@return any data
---@return gumption.Agent? sender
function Agent:wait_for(message, timeout) end

---In a script: has the game carry out an action, and says whether that succeeded.
---@param name string
---@param args? table
---@return boolean
function Agent:act(name, args) end

---In a script: walks to a position or follows an agent, and says whether it arrived.
---@param place gumption.Place?
---@param options? { within: number?, lead: boolean? }
---@return boolean
function Agent:move_to(place, options) end

---In a script: keeps beside an agent, until that goes or cannot be reached.
---@param agent gumption.Agent?
---@param options? { offset: vector?, within: number? }
---@return boolean
function Agent:follow(agent, options) end

---In a script: gets away from a place, and says whether it did.
---@param place gumption.Place?
---@param options? { distance: number? }
---@return boolean
function Agent:flee(place, options) end

---In a script: walks from one random spot to the next.
---@param options? { around: gumption.Place?, radius: number? }
---@return boolean
function Agent:wander(options) end

---In a script: goes with those that have one of the tags.
---@param options { tags: gumption.Tags, radius: number?, separate: number?, align: number?, cohere: number? }
---@return boolean
function Agent:flock(options) end

---In a script: turns to face a position or an agent, and says whether it did.
---@param place gumption.Place?
---@return boolean
function Agent:look_at(place) end

---In a script: runs another script and gives its results, or runs a behaviour and says whether it succeeded.
---@param script gumption.Child
---@return any ...
function Agent:run(script, ...) end
