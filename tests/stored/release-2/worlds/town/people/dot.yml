character:
  name: Dot
  emoji: 🐞
  prototype: sim.yml
  location: garden/
  needs: {hunger: 6}
