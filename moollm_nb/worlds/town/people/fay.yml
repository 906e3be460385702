character:
  name: Fay
  emoji: 🐸
  prototype: SIM.yml
  location: park/
  needs: {hunger: 5}
