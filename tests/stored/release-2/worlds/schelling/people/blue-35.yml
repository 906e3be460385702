character:
  name: Blue 35
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/3-8/
