character:
  name: Gus
  emoji: 🐷
  prototype: sim.yml
  location: square/
  needs: {hunger: 3}
