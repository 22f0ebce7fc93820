-- The furniture, and what a thief leaves behind.

local function fixture(name, icon, color)
  return ai.brain { name = name, body = { tags = name }, look = { icon = icon, color = color } }
end

return {
  key = fixture("key", "key", "yellow"),
  lamp = fixture("lamp", "lamp", "yellow"),
  crate = fixture("crate", "chest", "brown"),
  trolley = fixture("trolley", "book", "orange"),
  armchair = fixture("armchair", "chair", "purple"),
  seat = fixture("seat", "desk", "brown"),
  doormat = ai.brain { name = "doormat", body = { tags = "doormat" }, look = { hidden = true } },

  door = ai.brain {
    name = "door",
    body = { tags = "door" },
    memory = { open = false },
    look = { icon = "door", color = "orange", when = { { key = "open", is = true, icon = "door_open" } } },
  },

  shelf = ai.brain {
    name = "shelf",
    body = { tags = "shelf" },
    memory = { books = ai.meter { start = 6, min = 0, max = 6 } },
    look = { icon = "shelf", color = "orange", bars = { { key = "books", color = "orange" } } },
    on = {
      taken = function(self) self.books -= 1 end,
      shelved = function(self) self.books += 1 end,
    },
  },

  -- It lies there for a good while after it has been looked into: it is the librarian who remembers that.
  clue = ai.brain {
    name = "clue",
    config = { lasts = 60 },
    body = { tags = "clue" },
    look = { icon = "clue", color = "pink", size = 0.8 },
    run = ai.sequence { ai.wait("config.lasts"), function(self) self:remove() end },
  },
}
