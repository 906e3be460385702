character:
  name: Bo
  emoji: 🐻
  prototype: SIM.yml
  location: kitchen/
  needs: {hunger: 4}
