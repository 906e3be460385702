# Thomas Schelling's model of segregation. Nobody here minds being in a minority, so long as it is
# not too small a one. The rule that they all follow is in people/resident.yml.
adventure:
  name: Chequer Town
  activation: random  # Or the first by name would always get first pick of the free plots.
  parameters:
    tolerance:
      default: 0.6
      min: 0
      max: 1
      step: 0.05
      description: The largest share of unlike neighbours that a resident will live with.
  plots:  # What %room lab draws.
    unhappy: how_many(everybody, mean(neighbours, colour != my.colour) > params.tolerance)
    like neighbours: mean(everybody, mean(neighbours, colour == my.colour))

player:
  character: people/surveyor.yml

navigation:
  starting_room: lookout/
