character:
  name: Orange 35
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/0-5/
