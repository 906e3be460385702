character:
  name: Orange 38
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/8-9/
