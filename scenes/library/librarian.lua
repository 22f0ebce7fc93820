-- The librarian's senses write into memory, goals.lua scores what is there, and tasks.lua has the means.

local VIEW = math.rad(120)

return ai.brain {
  name = "librarian",
  config = { walk = 3, run = 5, sight = 8, lamp_time = 40, parcel_size = 5, rest_time = 4, chat_time = 2.5 },
  memory = {
    tiredness = ai.meter { start = 10, rate = 0.8, min = 0, max = 100 },
    shelves = {},
    shelf = ai.agent,

    -- What the tasks are about. The lamp burns down, and `carrying` is only for the picture.
    books = 0,
    parcel = false,
    has_key = false,
    store_open = false,
    lamp = ai.meter { rate = -1, min = 0 },
    carrying = "",

    -- What the senses write. `sighting`, `clue` and `noise` fade from 1 to 0.
    reader = ai.agent,
    thief = ai.agent, thief_at = vector.zero, sighting = 0,
    clue = 0, clue_at = vector.zero,
    noise = 0, noise_at = vector.zero,

    shelved = 0, rests = 0, chats = 0, noises = 0, clues = 0,
  },
  body = {
    speed = "if sighting > 0 then config.run else config.walk",
    turn_rate = 7,
    sight = {
      {
        tags = "thief", range = "config.sight", angle = VIEW, near = 1.5,
        as = "thief", at = "thief_at", certainty = "sighting", fade = 6,
      },
      { tags = "clue", range = "config.sight", angle = VIEW, at = "clue_at", certainty = "clue", fade = 20 },
      { tags = "reader", range = 5, angle = VIEW, near = 2, who = "reader", fade = 4 },
    },
    hearing = { at = "noise_at", certainty = "noise", through_walls = 0.85, fade = 25 },
  },
  look = {
    icon = "librarian",
    color = "teal",
    size = 1.2,
    badge = "carrying",
    bars = { { key = "tiredness", color = "purple" }, { key = "lamp", max = 40, color = "yellow" } },
    when = {
      { running = "catch_thief", color = "red" },
      { running = "doze", icon = "sleep", color = "purple" },
      { running = "talk", icon = "chat" },
    },
  },
  run = ai.planner { inertia = 0.25, every = 0.2, goals = require("./goals"), tasks = require("./tasks") },
}
