-- What the librarian can do. A task says only what it needs and what it brings about; the planner finds the order.

local function at(tag, seconds)
  return ai.sequence { ai.seek { tags = tag }, ai.wait(seconds) }
end

-- The door takes a moment to follow the key, so these tasks bring about their own effect and only `expect` it.
local function turn_key(effect)
  return ai.sequence { ai.seek { tags = "doormat" }, ai.set(effect), ai.wait(0.7) }
end

return {
  -- TRY THIS while the scene runs: remove the two dashes below and save. The trips to the store stop.
  -- { name = "empty_trolley", post = "books = 2; carrying = 'book'", cost = 3, run = at("trolley", 1) },

  { name = "fetch_key", post = "has_key = true; carrying = 'key'", run = at("key", 0.5) },
  { name = "hang_up_key", pre = "has_key", post = "has_key = false", run = at("key", 0.5) },
  { name = "take_lamp", post = "lamp = config.lamp_time; carrying = 'lamp'", run = at("lamp", 0.5) },
  { name = "unlock_store", pre = "has_key", expect = "store_open = true", run = turn_key("store_open = true") },
  { name = "lock_store", pre = "has_key", expect = "store_open = false", run = turn_key("store_open = false") },
  {
    name = "take_parcel",
    pre = "store_open and lamp > 0",
    post = "parcel = true; carrying = 'chest'",
    run = at("crate", 1),
  },

  -- A compound task, for an order that no single condition gives: whoever opens the store also tidies up after.
  {
    name = "restock",
    post = "parcel = false; books = config.parcel_size; carrying = 'book'",
    cost = 8,
    methods = { { ai.achieve("parcel"), ai.achieve("not store_open and not has_key") } },
  },
}
