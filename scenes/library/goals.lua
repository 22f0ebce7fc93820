-- What the librarian wants. The best score wins, and a goal's `pre` is what the planner must make true first.

local function look(x, y)
  return ai.look_at(`position + vector({x}, {y})`)
end

local look_around = ai.sequence { name = "look around", look(-1, -1), look(1, -1), look(0, 1), ai.wait(0.3) }

local shelve = {
  name = "shelve",
  weight = 0.6,
  each = "shelves",
  as = "shelf",
  considerations = {
    { name = "gaps", input = "shelf.books", range = { 6, 0 }, curve = ai.curve.log { rate = 9 } },
    { name = "energy", input = "tiredness", range = { 0, 100 }, curve = ai.curve.quadratic { a = -0.8, c = 1 } },
  },
  pre = "books > 0",
  post = "books -= 1; carrying = if books > 0 then 'book' else ''; shelved += 1",
  run = ai.sequence {
    ai.move_to("shelf", { within = 1 }),
    ai.look_at("shelf"),
    ai.wait(0.8),
    function(self) self:send(self.shelf, "shelved") end,
  },
}

local rest = {
  name = "rest",
  weight = 0.7,
  considerations = {
    -- It never falls to 0, so there is always something to do.
    {
      name = "tired",
      input = "tiredness",
      range = { 0, 100 },
      curve = ai.curve.logistic { steepness = 10, midpoint = 0.65 },
    },
  },
  post = "tiredness = 0; rests += 1",
  run = ai.sequence { ai.seek { tags = "armchair" }, { name = "doze", run = ai.wait("config.rest_time") } },
}

local chat = {
  name = "chat",
  weight = 0.75,
  when = "reader ~= nil",
  considerations = {
    {
      name = "company",
      input = "distance(self, reader)",
      range = { 0, 12 },
      curve = ai.curve.bell { center = 0.1, width = 0.5 },
    },
    -- This limits repeats: it is 0 after a chat, and recovers only as other things get done.
    {
      name = "not again",
      input = "runs_since('chat')",
      range = { 0, 12 },
      curve = ai.curve.points { { 0, 0 }, { 0.4, 0 }, { 1, 1 } },
    },
  },
  post = "chats += 1",
  run = ai.sequence {
    ai.move_to("reader", { within = 1.5 }),
    function(self) self:send(self.reader, "greeting", self.config.chat_time) end,
    { name = "talk", run = ai.wait("config.chat_time") },
  },
}

-- Goes to where a sense last noticed something. Using it up afterwards is what makes this happen only once.
local function look_into(key)
  local place = key .. "_at"
  return ai.sequence {
    ai.optional(ai.move_to(place, { within = 1 })), -- It may be behind a locked door.
    look_around,
    ai.use_up(key),
  }
end

local look_into_noise = {
  name = "look_into_noise",
  weight = 0.9,
  considerations = { { name = "fresh", input = "noise", curve = ai.curve.exponential { rate = -4 } } },
  pre = "lamp > 0",
  post = "noises += 1",
  run = look_into("noise"),
}

local look_into_clue = {
  name = "look_into_clue",
  weight = 0.8,
  considerations = { { name = "noticed", input = "clue", curve = ai.curve.step { at = 0.05 } } },
  post = "clues += 1",
  run = look_into("clue"),
}

-- The score fades with the sighting, so a thief who keeps out of sight is given up for the next best thing.
local catch_thief = {
  name = "catch_thief",
  weight = 1.5,
  considerations = { { name = "sighting", input = "sighting", curve = ai.curve.linear {} } },
  run = ai.selector {
    ai.sequence {
      name = "chase",
      when = "thief ~= nil",
      ai.move_to("thief", { within = 1 }),
      function(self) self:send(self.thief, "caught") end,
      ai.use_up("sighting"),
    },
    { name = "search", run = ai.sequence { ai.move_to("thief_at"), ai.loop { look_around } } },
  },
}

return { shelve, rest, chat, look_into_noise, look_into_clue, catch_thief }
