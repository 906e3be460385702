character:
  name: Orange 12
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/6-5/
