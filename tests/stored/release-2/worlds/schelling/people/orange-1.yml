character:
  name: Orange 1
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/4-1/
