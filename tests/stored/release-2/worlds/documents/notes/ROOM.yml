room:
  name: Notes
  description: Whatever was too short to be an article ends up here.
