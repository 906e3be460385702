character:
  name: Blue 30
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/2-8/
