-- `crowd-2.sav` holds these in the middle of their moves.
local V = vector.create

local function mover(name, leaf)
  return ai.brain { name = name, body = { speed = 2, radius = 0.3, tags = name }, run = ai.sequence { leaf, ai.wait() } }
end

return {
  mover("walker", ai.move_to(V(19, 9))),
  mover("follower", ai.follow(V(15, 15), { offset = V(1, 1) })),
  mover("hare", ai.flee(V(0, 0), { distance = 12 })),
  mover("bird", ai.flock { tags = "bird" }),
}
