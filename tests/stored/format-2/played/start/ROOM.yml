room:
  name: The Green
  exits:
    north: {destination: ../tent/}
    down: {destination: ../cave/}
