# From npcs in ROOM.yml.
character:
  name: Juggler
  autonomous: true
  on_tick:
    do:
      chance: 0.3
      move: exit
  location: start/
