character:
  name: Orange 39
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/1-9/
