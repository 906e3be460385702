character:
  name: Eli
  emoji: 🐘
  prototype: sim.yml
  location: inn/
  needs: {hunger: 8}
