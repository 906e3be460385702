character:
  name: Blue 25
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/4-3/
