character:
  name: Blue 3
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/7-6/
