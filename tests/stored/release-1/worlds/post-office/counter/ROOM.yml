room:
  name: Counter
  exits:
    north: ../sorter/
    east: ../scales/
    west: ../shelf/
    south: ../bundler/
