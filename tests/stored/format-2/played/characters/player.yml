character:
  name: Visitor
  location: start/
  gold: 16
