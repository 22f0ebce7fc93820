function love.conf(config)
  config.identity = "gumption-tests"
  for _, module in ipairs { "audio", "sound", "window", "graphics", "joystick" } do config.modules[module] = false end
end

-- LÖVE's own handler would wait at an error screen.
function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message)), "\n")
  os.exit(1)
end
