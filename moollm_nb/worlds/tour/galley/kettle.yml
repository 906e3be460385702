object:
  name: Kettle
  description: Dented, and always just about to boil.
  portable: false
  advertisements:
    BREW:
      score: 60
      description: Make a pot of tea
      response: The tea is strong enough to stand the spoon in.
