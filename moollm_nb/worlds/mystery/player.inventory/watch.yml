object:
  name: Pocket Watch
  description: Post Office issue. It wants {player.minutes} minutes to noon.
