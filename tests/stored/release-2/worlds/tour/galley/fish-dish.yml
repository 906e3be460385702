object:
  name: Fish Dish
  emoji: 🐟
  portable: false
  advertisements:
    EAT: {score: 0, satisfies: {hunger: 5}, response: Herring again.}
