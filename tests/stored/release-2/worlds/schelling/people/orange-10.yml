character:
  name: Orange 10
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/5-2/
