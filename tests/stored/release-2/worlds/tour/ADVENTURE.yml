# A small world that shows each thing a world can do. Every folder is a room.
adventure:
  name: The Lighthouse

player:
  character: characters/visitor/

navigation:
  starting_room: jetty/

goals:
  - id: light
    description: Carry a lit lamp
    when: has(lamp) and lamp.state == on
    hints: [There is one on the jetty., "Type: get lamp, and then: light lamp"]
  - id: key
    description: Find the tower key
    when: has(tower-key)
    hints: [Greet the Keeper., It is under the hall., "With a lit lamp, in the hall: down, then get key"]
  - id: tower
    description: Climb the tower
    when: room == "hall/tower"
    hints: [The way is up from the hall., "With the key, in the hall: unlock up, then up"]
