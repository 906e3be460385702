character:
  name: Cy
  emoji: 🐱
  prototype: sim.yml
  location: park/
  needs: {hunger: 7}
