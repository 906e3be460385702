object:
  name: Umbrella
  home: hall/
  location: characters/visitor/inventory/
