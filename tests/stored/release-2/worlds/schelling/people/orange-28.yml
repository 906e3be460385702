character:
  name: Orange 28
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/2-3/
