character:
  name: Jo
  emoji: 🐨
  prototype: sim.yml
  location: square/
  needs: {hunger: 6}
