character:
  name: Blue 2
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/4-5/
