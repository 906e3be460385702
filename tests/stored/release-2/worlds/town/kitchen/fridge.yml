object:
  name: Fridge
  emoji: 🥗
  description: The whole town eats from it, and the garden refills it. It holds {food} portions.
  portable: false
  food: 30
  meals: 0  # Served so far.
  on_tick:
    do:
      - add: {food: "{params.rain}"}
      - if: food > params.shelves
        then: {set: {food: "{params.shelves}"}}
  advertisements:
    EAT:
      score: 5
      guard: food >= 1
      satisfies: {hunger: 4}
      response: Cold, but filling.
      do: {add: {food: -1, meals: 1}}
