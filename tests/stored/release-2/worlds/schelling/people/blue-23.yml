character:
  name: Blue 23
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/2-6/
