character:
  name: Blue 8
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/7-8/
