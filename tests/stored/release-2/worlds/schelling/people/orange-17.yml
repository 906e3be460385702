character:
  name: Orange 17
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/1-7/
