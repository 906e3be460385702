character:
  name: Ivy
  emoji: 🐰
  prototype: SIM.yml
  location: garden/
  needs: {hunger: 8}
