character:
  name: Orange 13
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/6-7/
