character:
  name: Blue 10
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/0-9/
