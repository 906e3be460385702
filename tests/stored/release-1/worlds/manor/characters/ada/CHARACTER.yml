# The player.
character:
  name: Ada
  location: hall/  # Where she is.
  home: study/
  gold: 10
  needs: {thirst: 4}
