# A town of Sims. Nobody decides for them: each does whatever is advertised that it needs most.
adventure:
  name: Little Appetite
  parameters:
    rain: {default: 2, min: 0, max: 10, step: 0.5, description: Portions that grow on each tick.}
    shelves: {default: 60, min: 1, max: 200, description: Portions that the fridge can hold.}
  plots:  # What %room lab draws, besides the needs.
    food: fridge.food

player:
  character: people/mayor.yml

navigation:
  starting_room: kitchen/
