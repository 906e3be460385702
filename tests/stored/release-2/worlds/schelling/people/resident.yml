# What every resident does. Each names this file as its prototype.
resident:
  tags: [resident]
  on_tick:
    do:
      # The mean of a condition is the share of the group for whom it is true.
      - if: mean(neighbours, colour != my.colour) > params.tolerance
        then: {move: free}
