-- Behaviours that several brains can share.

return {
  walk_to = function(place) return ai.act("walk", { to = ai.value(place) }) end,
}
