character:
  name: Orange 6
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/3-9/
