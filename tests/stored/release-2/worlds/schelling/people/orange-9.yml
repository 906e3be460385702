character:
  name: Orange 9
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/6-2/
