character:
  name: Orange 5
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/1-1/
