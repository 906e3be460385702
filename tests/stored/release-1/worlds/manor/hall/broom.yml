object:
  name: Broom
  home: hall/
