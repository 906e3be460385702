character:
  name: Dot
  emoji: 🐞
  prototype: SIM.yml
  location: garden/
  needs: {hunger: 6}
