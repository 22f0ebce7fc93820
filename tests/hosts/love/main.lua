-- `play` prints the hash after inputs.txt, and `test` tests the module. The game must hold the module as `gumption`,
-- and the files of tests/hosts in `hosts`.

function love.load(arguments)
  require(assert(({ play = "play", test = "checks" })[arguments[1]], "say `play` or `test`"))
  love.event.quit()
end
