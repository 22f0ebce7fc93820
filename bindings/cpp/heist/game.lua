-- Take the gold and keep away from the guard. The shell sends each key as a message, and draws each `glyph`.

local steps = { w = vector.create(0, -1), a = vector.create(-1, 0), s = vector.create(0, 1), d = vector.create(1, 0) }

local gold = ai.brain { name = "gold", memory = { glyph = "$" }, body = { tags = "gold" }, on = {
  taken = function(self)
    self.world.loot += 1
    self:emit("say", { text = "You take the gold." })
    self:remove()
  end,
}, world = { loot = 0 } }

local thief = ai.brain {
  name = "thief",
  memory = { glyph = "@", hideout = vector.zero },
  body = { tags = "thief" },
  on_enter = function(self) self.hideout = self.position end,
  on = {
    key = function(self, key)
      local to = self.position + (steps[key] or vector.zero)
      if self:is_wall(to) then return end
      self.position = to
      for _, coin in self:bodies_at(to, "gold") do self:send(coin, "taken") end
    end,
    caught = function(self) self.position = self.hideout end,
  },
}

local guard = ai.brain {
  name = "guard",
  memory = { glyph = "g", post = vector.zero, intruder = ai.agent },
  body = { speed = 1.5, sight = { tags = "thief", range = 5, angle = math.rad(140), as = "intruder" } },
  on_enter = function(self) self.post = self.position end,
  run = ai.layers {
    { name = "chase", when = "intruder", on_enter = function(self) self.glyph = "G" end,
      on_exit = function(self) self.glyph = "g" end,
      run = ai.sequence {
        ai.act("say", { text = "Guard: Halt!" }),
        ai.move_to("intruder", { within = 1 }),
        function(self) self:send(self.intruder, "caught") end,
        ai.act("say", { text = "Guard: Out you go." }),
        ai.wait(1),
      } },
    { name = "patrol", run = ai.sequence {
      ai.move_to(function(self) return self.post - vector.create(11, 0) end),
      ai.wait(1),
      ai.move_to("post"),
      ai.wait(1),
    } },
  },
}

local vault = ai.grid { moves = 4, legend = { T = "thief", g = "guard", ["$"] = "gold" }, text = [[
  ########################
  #T..$..#........#.....$#
  #......#..####..#..#####
  #..##................g.#
  #..##..#..####..#......#
  #......#...$....#......#
  ########################
]] }

return ai.scene {
  name = "heist",
  grid = vault,
  brains = { gold, thief, guard },
  on_start = function(world)
    for _, spawn in vault.spawns do world:spawn(spawn.name, { position = spawn.cell }) end
  end,
  report = function(world)
    return if world.memory.loot == 3 then "All the gold is yours." else `Gold: {world.memory.loot} of 3. Walk with w, a, s and d.`
  end,
}
