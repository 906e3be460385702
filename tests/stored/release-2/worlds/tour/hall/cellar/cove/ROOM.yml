room:
  name: Smugglers' Cove
  description: A cave the size of a boat, with a boat in it.
  access:
    visibility: secret  # Not there at all, until SEARCH finds it.
