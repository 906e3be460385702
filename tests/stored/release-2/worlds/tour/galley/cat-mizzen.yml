character:
  name: Mizzen
  emoji: 🐈
  description: The lighthouse cat, grey as fog.
  home: galley/basket/
  location: galley/basket/warm-corner/
  autonomous: true  # On each TICK she does whatever scores best.
  needs: {hunger: 6, energy: 8, fun: 4}
  interests: [eat, nap, chase]
