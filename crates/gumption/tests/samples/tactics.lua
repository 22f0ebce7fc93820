-- Picks, reservations, slots, influences, a job board and orders, all at once.
local V = vector.create

local SLOTS = { seat = { V(0, -1), V(0, 1) }, token = 1 }

local post = ai.brain {
  name = "post",
  slots = SLOTS,
  memory = { need = 3 },
  body = { tags = "post", influence = { danger = { radius = 6, strength = "need" } } },
}

local sitter = ai.brain {
  name = "sitter",
  slots = SLOTS,
  memory = { post = ai.agent },
  body = { speed = 6, radius = 0.3, tags = "person" },
  run = { claim = { key = "post", slot = "seat" }, run = ai.sequence { ai.seek { tags = "post", as = "post" }, ai.wait(1) } },
}

local fighter = ai.brain {
  name = "fighter",
  slots = SLOTS,
  memory = { post = ai.agent, spot = vector.zero },
  body = { speed = 6, tags = "person" },
  run = ai.selector {
    { start = "post == nil", run = ai.pick { as = "post", tags = "post", considerations = { { input = "place.need", range = { 0, 9 } } } } },
    { name = "attack", claim = { key = "post", slot = "token" }, run = ai.wait(0.7) },
    { name = "hide", start = "post ~= nil", run = ai.sequence {
      ai.pick { as = "spot", radius = 14, top = 3, reserve = 2, where = "not line_of_sight(place, post)", considerations = {
        { input = "path_length(position, place)", range = { 20, 0 } }, { input = 'influence("danger", place)', range = { 9, 0 } } } },
      ai.move_to("spot"),
    } },
    ai.wait(),
  },
}

local worker = ai.brain {
  name = "worker",
  slots = SLOTS,
  memory = { post = ai.agent },
  body = { speed = 6 },
  run = ai.utility {
    { each = { tags = "post", radius = 12 }, as = "post", claim = "post", run = ai.wait(2),
      considerations = { { input = "distance(position, post)", range = { 15, 0 } }, { input = 'free_slots(post, "seat")', range = { -1, 2 } } } },
    { weight = 0.01, run = ai.wait(1) },
  },
}

local unit = ai.brain {
  name = "unit",
  slots = SLOTS,
  memory = { orders = {}, order = {} },
  body = { speed = 6 },
  run = ai.parallel {
    ai.loop { ai.sequence {
      function(self) table.insert(self.orders, math.random(#self.orders + 1), { kind = "move", to = V(math.random(0, 23), 9) }) end,
      ai.wait(0.9),
    } },
    ai.layers { ai.queue { from = "orders", as = "order", kinds = { move = ai.move_to("order.to") } }, {} },
  },
}

return { post, sitter, fighter, worker, unit }
