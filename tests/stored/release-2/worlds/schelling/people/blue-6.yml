character:
  name: Blue 6
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/8-1/
