character:
  name: Blue 5
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/4-2/
