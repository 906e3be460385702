adventure:
  name: The Post Office
navigation:
  starting_room: counter/
