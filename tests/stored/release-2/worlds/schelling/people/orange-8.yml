character:
  name: Orange 8
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/1-5/
