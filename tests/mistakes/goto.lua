return ai.brain {
  name = "picker",
  memory = { fruit = {} },
  on_update = function(self)
    for _, fruit in self.fruit do
      if fruit.rotten then goto next end -- mistake: goto continue
      self:log(fruit.name)
      ::next::
    end
  end,
}
