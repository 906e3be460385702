character:
  name: Fay
  emoji: 🐸
  prototype: sim.yml
  location: park/
  needs: {hunger: 5}
