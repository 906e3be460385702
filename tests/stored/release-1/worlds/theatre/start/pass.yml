object:
  name: Pass
