-- Sends the waves. It has no body: a brain is also a handy place for a game's own rules and their numbers.

local raider = require("./raider")

local function send_raider(self)
  self:spawn(raider, { position = self.camps[math.random(#self.camps)], pace = 0.8 + 0.4 * math.random() })
  self.to_send -= 1
end

return ai.brain {
  name = "horde",
  config = { first_wave = 5, growth = 2, largest_wave = 15, pause = 3 },
  memory = { camps = {}, to_send = 0 },
  world = { wave = 0, raiders = 0 },
  look = { icon = "flag", color = "red" },
  run = ai.sequence {
    { name = "muster", run = ai.wait("config.pause") },
    ai.set("to_send = math.min(config.first_wave + config.growth * world.wave, config.largest_wave); world.wave += 1"),
    { name = "march", done = "to_send <= 0", run = ai.sequence { send_raider, ai.wait(0.4) } },
    ai.wait(1), -- The last raider counts itself in on its own first tick.
    { name = "siege", done = "world.raiders == 0" },
    ai.wait(1), -- Time to see the damage.
    function(self) self:broadcast("repair") end,
  },
}
