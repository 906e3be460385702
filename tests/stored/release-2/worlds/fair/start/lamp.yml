name: Lamp
type: light_source
oil: 3  # Three moves.
consumption: {per_move: 1}
