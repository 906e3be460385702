character:
  name: Cy
  emoji: 🐱
  prototype: SIM.yml
  location: park/
  needs: {hunger: 7}
