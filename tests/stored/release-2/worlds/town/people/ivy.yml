character:
  name: Ivy
  emoji: 🐰
  prototype: sim.yml
  location: garden/
  needs: {hunger: 8}
