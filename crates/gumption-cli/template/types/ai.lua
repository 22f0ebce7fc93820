---@meta
-- The globals `ai`, `host`, `test` and `expect`, for lua-language-server. This file never runs.

---@class gumption.ai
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
