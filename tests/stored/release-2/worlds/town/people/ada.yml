character:
  name: Ada
  emoji: 🦊
  prototype: sim.yml
  location: square/
  needs: {hunger: 9}
