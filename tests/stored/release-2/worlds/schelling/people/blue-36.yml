character:
  name: Blue 36
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/2-0/
