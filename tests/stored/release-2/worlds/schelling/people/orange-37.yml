character:
  name: Orange 37
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/4-9/
