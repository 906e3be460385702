character:
  name: Orange 27
  emoji: 🟠
  colour: orange
  prototype: resident.yml
  location: plots/0-2/
