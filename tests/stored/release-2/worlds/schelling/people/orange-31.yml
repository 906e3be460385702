character:
  name: Orange 31
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/4-6/
