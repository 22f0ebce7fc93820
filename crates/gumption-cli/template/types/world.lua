---@meta
-- The `world` of scenes and tests, for lua-language-server. This file never runs.

---@class gumption.Save

---@class gumption.Command
---@field kind "start"|"cancel"|"event"
---@field name string
---@field agent gumption.Agent
---@field args any
---@field ticket integer For `world:finish`. An event has none.

---@class gumption.World
---@field memory table<string, any> The keys that all agents share.
local World = {}

---Makes an agent.
---@param brain gumption.Brain|string
---@param memory? table<string, any>
---@return gumption.Agent
function World:spawn(brain, memory) end

---The agent exits and vanishes at the next tick.
---@param agent gumption.Agent
function World:remove(agent) end

---Advances by `dt` seconds, `count` times. Only in a test.
---@param dt number
---@param count? integer
function World:tick(dt, count) end

---Seconds so far.
---@return number
function World:time() end

---Ticks so far.
---@return integer
function World:ticks() end

---The living agents, of one brain or of all.
---@param brain? gumption.Brain|string
---@return gumption.Agent[]
function World:agents(brain) end

---How many agents live, of one brain or of all.
---@param brain? gumption.Brain|string
---@return integer
function World:count(brain) end

---Sends a message.
---@param agent gumption.Agent
---@param name string
---@param data? any
---@param delay? number
function World:send(agent, name, data, delay) end

---Sends a message to every agent that listens for it.
---@param name string
---@param data? any
function World:broadcast(name, data) end

---The answer to a query, or nil.
---@param agent gumption.Agent
---@param name string
---@param data? any
---@return any
function World:ask(agent, name, data) end

---The commands since the last call.
---@return gumption.Command[]
function World:commands() end

---Ends a command, by default in success. Says whether its ticket was open.
---@param ticket integer
---@param succeeded? boolean
---@return boolean
function World:finish(ticket, succeeded) end

---Writes a line. Without arguments, in a test, it gives the lines since the last call.
---@param ... any
---@return string[]
function World:log(...) end

---The script errors since the last call, which then do not fail the test.
---@return string[]
function World:errors() end

---The names of the running behaviours below the brain, depth first.
---@param agent gumption.Agent
---@return string[]
function World:active(agent) end

---The steps left, the running one first.
---@param agent gumption.Agent
---@return string[]
function World:plan(agent) end

---An option's score now, without inertia.
---@param agent gumption.Agent
---@param name string
---@return number
function World:score(agent, name) end

---Why that behaviour is or is not running.
---@param agent gumption.Agent
---@param name string
---@return string
function World:why(agent, name) end

---Changes a `config` value.
---@param brain gumption.Brain|string
---@param key string
---@param value any
function World:set_config(brain, key, value) end

---Sets how often an agent is updated.
---@param agent gumption.Agent
---@param seconds number
function World:set_every(agent, seconds) end

---Starts a scene in a test.
---@param scene gumption.Scene
function World:start(scene) end

---Uses one of the scene's tools in a test.
---@param tool string
---@param cell vector
function World:use(tool, cell) end

---The scene's report, in a test.
---@return any
function World:report() end

---The whole world, in a test.
---@return gumption.Save
function World:save() end

---Returns to a save, in a test.
---@param save gumption.Save
---@param options? { rollback: boolean }
function World:load(save, options) end

---Equal for equal worlds.
---@return string
function World:hash() end

---Replaces the brain of that name in a test, and says what was kept.
---@param brain gumption.Brain
---@return string
function World:reload(brain) end

---Whether the grid or the mesh has ground there, open or not.
---@param place gumption.Place
---@return boolean
function World:is_on_grid(place) end

---Off the grid, all is wall.
---@param place gumption.Place
---@return boolean
function World:is_wall(place) end

---What a path pays for that cell.
---@param place gumption.Place
---@return integer
function World:cost(place) end

---The name of the mesh's area there.
---@param place gumption.Place
---@return string?
function World:area(place) end

---The place as it is on open ground: on a mesh, at the floor's height and clear of walls. It is nil in a wall.
---@param place gumption.Place
---@return vector?
function World:locate(place) end

---The bodies in that cell.
---@param place gumption.Place
---@param tags? gumption.Tags
---@return gumption.Agent[]
function World:bodies_at(place, tags) end

---The bodies within the radius, nearest first.
---@param place gumption.Place
---@param radius number
---@param tags? gumption.Tags
---@return gumption.Agent[]
function World:nearby(place, radius, tags) end

---The nearest body within the radius.
---@param place gumption.Place
---@param radius number
---@param tags? gumption.Tags
---@return gumption.Agent?
function World:nearest(place, radius, tags) end

---The next cells that an agent walks, or all of them.
---@param agent gumption.Agent
---@param count? integer
---@return vector[]
function World:path(agent, count) end

---Whether a path joins the two.
---@param from gumption.Place
---@param to gumption.Place
---@return boolean
function World:can_reach(from, to) end

---Whether no wall is between.
---@param from gumption.Place
---@param to gumption.Place
---@return boolean
function World:line_of_sight(from, to) end

---The length of the way that a move would take; `math.huge` if there is none.
---@param from gumption.Place
---@param to gumption.Place
---@return number
function World:path_length(from, to) end

---The sum of what all bodies spread there under that name.
---@param name string
---@param place gumption.Place
---@return number
function World:influence(name, place) end

---How many of the agent's slots of that name nobody holds.
---@param agent gumption.Agent
---@param slot string
---@return integer
function World:free_slots(agent, slot) end

---Who holds them, in the order of the slots.
---@param agent gumption.Agent
---@param slot string
---@return gumption.Agent[]
function World:slot_holders(agent, slot) end

---Makes a sound that carries `loudness` cells.
---@param place gumption.Place
---@param loudness number
---@param name? string
function World:noise(place, loudness, name) end

---Sends a message to each body that listens and is that near.
---@param place gumption.Place
---@param radius number
---@param name string
---@param data? any
function World:broadcast_within(place, radius, name, data) end

---Who has claimed the agent.
---@param agent gumption.Agent
---@return gumption.Agent?
function World:claimant(agent) end

---Gives the world a grid or a mesh, or takes that away.
---@param grid gumption.Grid|gumption.Mesh|nil
function World:set_grid(grid) end

---Opens or closes an area of the mesh, or gives it another cost.
---@param name string
---@param changes { open: boolean?, cost: integer? }
function World:set_area(name, changes) end

---Says which axis points up. A mesh has its own.
---@param axis "y"|"z"
function World:set_up(axis) end

---Builds a wall, or with false removes it.
---@param place gumption.Place
---@param wall? boolean
function World:set_wall(place, wall) end

---Sets what a path pays for a cell, from 1 to 255.
---@param place gumption.Place
---@param cost integer
function World:set_cost(place, cost) end

---With true, moves reach the game as commands.
---@param by_game boolean
function World:set_game_movement(by_game) end
