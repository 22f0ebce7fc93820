-- A folder of scripts as LÖVE sees it: the game's files, those of the save directory and those of mounted archives.
-- The library reads one folder on disk, so the files from elsewhere are copied to it.

---@class Scripts
---@field folder string
---@field origin string? the directory whose files the library reads by itself
---@field copied table<string, string> where each copied file came from
---@field replaced table<string, boolean> the files that the game gave with `put_file`
local Scripts = {}
Scripts.__index = Scripts

--- Gives nil if LÖVE knows no such folder.
---@param folder string?
---@return Scripts?
function Scripts.find(folder)
  if not (folder and love and love.filesystem and love.filesystem.getInfo(folder, "directory")) then return nil end
  return setmetatable({ folder = folder, copied = {}, replaced = {} }, Scripts)
end

--- Each file's path within the folder, and the directory or archive that it comes from.
---@return table<string, string>
function Scripts:list()
  local files = {}
  local function visit(prefix)
    for _, name in ipairs(love.filesystem.getDirectoryItems(self.folder .. "/" .. prefix)) do
      local path = self.folder .. "/" .. prefix .. name
      if love.filesystem.getInfo(path, "directory") then
        visit(prefix .. name .. "/")
      else
        files[prefix .. name] = love.filesystem.getRealDirectory(path)
      end
    end
  end
  visit("")
  return files
end

--- Offers the folders on disk that may be meant, best first, until `try` takes one.
---@param try fun(path: string): boolean
---@return boolean
function Scripts:open(try)
  local function take(origin)
    self.origin = try(origin .. "/" .. self.folder) and origin or nil
    return self.origin ~= nil
  end
  local game = love.filesystem.getSource()
  if take(game) then return true end
  for _, origin in pairs(self:list()) do
    -- The game has the folder, but is packed.
    if origin == game then return false end
  end
  return take(".") or take(love.filesystem.getRealDirectory(self.folder))
end

--- The contents of the files that the library cannot read by itself, and that may have changed since the last call.
---@return table<string, string>
function Scripts:read_others()
  local contents, game = {}, love.filesystem.getSource()
  for path, origin in pairs(self:list()) do
    -- A copy hides the file on disk from then on, so it must be kept current. A packed game never changes.
    local is_current = origin == self.origin and not self.copied[path]
      or origin == game and origin ~= self.origin and self.copied[path] == game
    if not is_current and not self.replaced[path] then
      contents[path], self.copied[path] = love.filesystem.read(self.folder .. "/" .. path), origin
    end
  end
  return contents
end

return Scripts
