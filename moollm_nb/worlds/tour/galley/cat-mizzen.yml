character:
  name: Mizzen
  description: The lighthouse cat, grey as fog.
  home: galley/basket/
  location: galley/basket/warm-corner/
