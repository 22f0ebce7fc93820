---@meta
-- What Luau adds to the libraries of Lua 5.4, for lua-language-server. This file never runs.

---@class vector
---@field x number
---@field y number
---@field z number
---@operator add(vector): vector
---@operator sub(vector): vector
---@operator mul(vector|number): vector
---@operator div(vector|number): vector
---@operator unm: vector

---@class gumption.vectorlib
---@field zero vector
---@field one vector
vector = {}

---@param x number
---@param y number
---@param z? number
---@return vector
function vector.create(x, y, z) end

---@param v vector
---@return number
function vector.magnitude(v) end

---@param v vector
---@return vector
function vector.normalize(v) end

---@param a vector
---@param b vector
---@return number
function vector.dot(a, b) end

---@param a vector
---@param b vector
---@return vector
function vector.cross(a, b) end

---In radians. With an axis it has a sign.
---@param a vector
---@param b vector
---@param axis? vector
---@return number
function vector.angle(a, b, axis) end

---@param a vector
---@param b vector
---@param t number
---@return vector
function vector.lerp(a, b, t) end

---@param v vector
---@return vector
function vector.floor(v) end

---@param v vector
---@return vector
function vector.ceil(v) end

---@param v vector
---@return vector
function vector.abs(v) end

---@param v vector
---@return vector
function vector.sign(v) end

---@param v vector
---@param min vector
---@param max vector
---@return vector
function vector.clamp(v, min, max) end

---@param ... vector
---@return vector
function vector.min(...) end

---@param ... vector
---@return vector
function vector.max(...) end

---@param x number
---@param min number
---@param max number
---@return number
function math.clamp(x, min, max) end

---@param x number
---@return number
function math.sign(x) end

---@param x number
---@return number
function math.round(x) end

---@param a number
---@param b number
---@param t number
---@return number
function math.lerp(a, b, t) end

---@param x number
---@param from_min number
---@param from_max number
---@param to_min number
---@param to_max number
---@return number
function math.map(x, from_min, from_max, to_min, to_max) end

---@param x number
---@param y? number
---@param z? number
---@return number
function math.noise(x, y, z) end

---@param x number
---@return boolean
function math.isnan(x) end

---@param x number
---@return boolean
function math.isinf(x) end

---@param x number
---@return boolean
function math.isfinite(x) end

---@param y number
---@param x number
---@return number
function math.atan2(y, x) end

---@param x number
---@param y number
---@return number
function math.pow(x, y) end

---@param x number
---@return number
function math.log10(x) end

---@param t table
---@return table
function table.clone(t) end

---@param count integer
---@param value? any
---@return any[]
function table.create(count, value) end

---@param list any[]
---@param value any
---@param from? integer
---@return integer?
function table.find(list, value, from) end

---@param t table
function table.clear(t) end

---@param t table
---@return table
function table.freeze(t) end

---@param t table
---@return boolean
function table.isfrozen(t) end

---@param text string
---@param separator? string
---@return string[]
function string.split(text, separator) end

---Like `type`, but it also tells "agent", "brain" and "world".
---@param value any
---@return string
function typeof(value) end

---@param list any[]
---@param first? integer
---@param last? integer
---@return any ...
function unpack(list, first, last) end

---@type table<string, fun(...: integer): any>
bit32 = {}
