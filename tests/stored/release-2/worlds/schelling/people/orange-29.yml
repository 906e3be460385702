character:
  name: Orange 29
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/7-1/
