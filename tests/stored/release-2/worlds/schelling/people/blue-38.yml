character:
  name: Blue 38
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/6-6/
