character:
  name: Blue 24
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/4-0/
