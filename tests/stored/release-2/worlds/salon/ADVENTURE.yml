# A world for talking in. Its characters have a few scripted lines, and a model can add the rest.
adventure:
  name: The Salon

player:
  character: characters/guest/

navigation:
  starting_room: parlour/
