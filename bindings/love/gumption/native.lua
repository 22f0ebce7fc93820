-- Finds the library, and calls it.

local ffi = require("ffi")
local folder = (...):gsub("%.native$", "")

ffi.cdef((require(folder .. ".declarations")))

--- On Windows `ffi.load` reads a path in the system's code page, but LÖVE's are UTF-8. Once the library is in the
--- process, its bare name finds it.
local function load(path, file)
  if ffi.os ~= "Windows" or path == file then return ffi.load(path) end
  ffi.cdef [[
    int __stdcall gumption_widen(unsigned, unsigned long, const char *, int, wchar_t *, int)
      __asm__("MultiByteToWideChar");
    void *__stdcall gumption_load_library(const wchar_t *) __asm__("LoadLibraryW");
  ]]
  local UTF8, wide = 65001, ffi.new("wchar_t[?]", #path + 1)
  ffi.C.gumption_widen(UTF8, 0, (path:gsub("/", "\\")), #path, wide, #path)
  assert(ffi.C.gumption_load_library(wide) ~= nil, "cannot load " .. path)
  return ffi.load(file)
end

local function open()
  local chosen = os.getenv("GUMPTION_LIBRARY")
  if chosen then return ffi.load(chosen) end
  local file = ({ Windows = "gumption_c.dll", OSX = "libgumption_c.dylib" })[ffi.os] or "libgumption_c.so"
  local paths, failures = { file }, {}
  if love and love.filesystem then
    local game, beside = love.filesystem.getSource(), love.filesystem.getSourceBaseDirectory()
    paths = { game .. "/" .. file, beside .. "/" .. file, file }
  end
  for _, path in ipairs(paths) do
    local opened, library = pcall(load, path, file)
    if opened then return library end
    failures[#failures + 1] = library
  end
  error(("put %s beside the game, or name it in GUMPTION_LIBRARY:\n%s"):format(file, table.concat(failures, "\n")), 0)
end

local C = open()
local function minor(version) return math.floor(version / 1000) end
assert(minor(C.gumption_version()) >= minor(C.GUMPTION_VERSION), "the Gumption library is older than this module")

local native = { C = C }

--- Gives true, or false and the error's text.
function native.try(name, ...)
  for index = 1, select("#", ...) do
    -- The FFI would pass these silently: a name cut short, and a table as a struct full of zeroes.
    local argument = select(index, ...)
    if type(argument) == "string" and argument:find("\0", 1, true) then
      return false, "a name cannot hold a zero byte"
    end
    if type(argument) == "table" then return false, "a table was given in place of a name, a number or a handle" end
  end
  if C[name](...) == C.GUMPTION_OK then return true end
  return false, ffi.string(C.gumption_last_error())
end

-- Compiled code may not call a C function that calls back into Lua.
jit.off(native.try)

--- Raises the error at the first line outside this module.
function native.fail(message)
  local here = debug.getinfo(1, "S").source:gsub("native%.lua$", "")
  local level = 2
  while debug.getinfo(level + 1, "S") and debug.getinfo(level, "S").source:sub(1, #here) == here do
    level = level + 1
  end
  error(message, level)
end

function native.call(name, ...)
  local succeeded, message = native.try(name, ...)
  if not succeeded then native.fail(message) end
end

return native
