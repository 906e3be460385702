object:
  name: Drum
