-- Readers and thieves give the librarian something to do. They are plain trees.

local things = require("./things")

local function choose_shelf(self)
  local shelves = self:nearby(math.huge, "shelf")
  self.shelf = shelves[math.random(#shelves)]
end

local function browse(seconds)
  return ai.sequence {
    name = "browse",
    choose_shelf,
    ai.move_to("shelf", { within = 1 }),
    ai.wait(seconds),
    function(self) self:send(self.shelf, "taken") end,
    ai.set("carrying = 'book'"),
  }
end

local function vanish(self)
  self:remove()
end

local go_out = ai.optional(ai.seek { name = "go out", tags = "entrance" })

local reader = ai.brain {
  name = "reader",
  config = { speed = 1.8 },
  memory = { shelf = ai.agent, seat = ai.agent, carrying = "", listening = ai.meter { rate = -1, min = 0 } },
  body = { speed = "if listening > 0 then 0 else config.speed", tags = "reader" },
  look = { icon = "person", color = "blue", badge = "carrying" },
  on = { greeting = function(self, seconds) self.listening = seconds end },
  run = ai.sequence {
    ai.optional(ai.sequence {
      browse("random(1, 3)"),
      ai.sequence { name = "read", claim = "seat", ai.seek { tags = "seat", as = "seat" }, ai.wait("random(8, 16)") },
    }),
    go_out,
    vanish,
  },
}

local function blunder(self)
  self:noise(24, "thud")
  self:spawn(things.clue, { position = self.position })
end

local thief = ai.brain {
  name = "thief",
  config = { speed = 2.4 },
  memory = { shelf = ai.agent, carrying = "" },
  world = { caught = 0, stolen = 0 },
  body = { speed = "config.speed", tags = "thief" },
  look = { icon = "thief", color = "red", badge = "carrying" },
  on = {
    caught = function(self)
      self.world.caught += 1
      self:remove()
    end,
  },
  run = ai.sequence {
    ai.optional(ai.sequence { browse(1), blunder, { name = "freeze", run = ai.wait("random(1, 5)") } }),
    go_out,
    ai.set("world.stolen += if carrying == 'book' then 1 else 0"),
    vanish,
  },
}

local function admit(name, brain, key)
  return ai.loop {
    name = name,
    ai.sequence {
      ai.wait(`config.{key} * random(0.2, 1.8)`),
      function(self) self:spawn(brain, { position = self.position }) end,
    },
  }
end

local entrance = ai.brain {
  name = "entrance",
  config = { reader_every = 13, thief_every = 35 },
  body = { tags = "entrance" },
  look = { icon = "door_open", color = "green" },
  run = ai.parallel { admit("readers", reader, "reader_every"), admit("thieves", thief, "thief_every") },
}

return { reader = reader, thief = thief, entrance = entrance }
