character:
  name: Hal
  emoji: 🐹
  prototype: sim.yml
  location: inn/
  needs: {hunger: 10}
