character:
  name: Blue 15
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/5-8/
