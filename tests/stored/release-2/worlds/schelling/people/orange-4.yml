character:
  name: Orange 4
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/6-4/
