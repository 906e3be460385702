character:
  name: Visitor
  location: start/
  gold: 20
