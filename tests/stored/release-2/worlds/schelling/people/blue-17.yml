character:
  name: Blue 17
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/1-0/
