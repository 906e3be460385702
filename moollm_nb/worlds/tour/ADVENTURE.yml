# A small world that shows each thing a world can do. Every folder is a room.
adventure:
  name: The Lighthouse

player:
  character: characters/visitor/

navigation:
  starting_room: jetty/
