character:
  name: Orange 3
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/1-2/
