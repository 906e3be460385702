character:
  name: Blue 29
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/5-6/
