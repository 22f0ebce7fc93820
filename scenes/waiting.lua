-- For the scenes' tests: gives a function that ticks by `dt` until something holds, and fails the test if it never does.
return function(dt)
  return function(world, seconds, holds)
    for _ = 1, seconds / dt do
      world:tick(dt)
      if holds() then
        return
      end
    end
    error(`it did not happen within {seconds} s`, 2)
  end
end
