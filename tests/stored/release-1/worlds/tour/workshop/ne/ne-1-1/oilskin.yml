object:
  name: Oilskin
  description: Yellow, stiff, and able to stand up by itself.
