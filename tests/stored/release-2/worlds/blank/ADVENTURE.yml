adventure:
  name: A New World

navigation:
  starting_room: start/
