object:
  name: Census
  emoji: 📋
  portable: false
  description: >
    Unhappy residents:
    {how_many(everybody, mean(neighbours, colour != my.colour) > params.tolerance)}.
    Mean share of like neighbours:
    {mean(everybody, mean(neighbours, colour == my.colour))}.
