character:
  name: Blue 4
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/0-0/
