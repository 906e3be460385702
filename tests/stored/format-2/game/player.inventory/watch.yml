object:
  name: Pocket Watch
  emoji: ⏱️
  description: Post Office issue. It wants {player.minutes} minutes to noon.
