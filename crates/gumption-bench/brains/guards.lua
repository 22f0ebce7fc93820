-- The four branches that `tree` and `scripted` share: a guard, and how many ticks each of two actions lasts.
return {
  { when = "a > 0.7 and b < 0.4", ticks = { 30, 70 } },
  { when = "b > 0.6 and c > 0.6", ticks = { 50, 100 } },
  { when = "c < 0.4 and d > 0.5", ticks = { 40, 60 } },
  { when = "d < 0.5 and a < 0.6", ticks = { 80, 90 } },
}
