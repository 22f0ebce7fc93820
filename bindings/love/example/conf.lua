function love.conf(config)
  config.identity = "gumption-pasture"
  config.window.title, config.window.width, config.window.height = "Pasture", 800, 600
  config.modules.audio, config.modules.sound = false, false
end
