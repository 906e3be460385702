character:
  name: Blue 12
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/6-3/
