character:
  name: Blue 40
  emoji: 🔵
  colour: blue
  prototype: resident.yml
  location: plots/5-0/
