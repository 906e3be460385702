character:
  name: Bo
  emoji: 🐻
  prototype: sim.yml
  location: kitchen/
  needs: {hunger: 4}
