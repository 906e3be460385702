character:
  name: Visitor
  emoji: 🧑
  description: Just off the boat, with wet shoes and empty pockets.
  location: jetty/  # Walking changes this line, and nothing else in the file.
