character:
  name: Mizzen
  description: The lighthouse cat, grey as fog.
  home: galley/basket/
  location: hall/
  autonomous: true  # On each TICK she does whatever scores best.
  needs: {hunger: 4.5, energy: 6.5, fun: 2.5}
  interests: [eat, nap, chase]
