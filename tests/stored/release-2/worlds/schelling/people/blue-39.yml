character:
  name: Blue 39
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/8-4/
