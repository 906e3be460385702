object:
  name: Tracks
  emoji: 👣
  aliases: [footprints, prints, snow]
  portable: false
  description: They were made after the snow stopped. You could follow them.
  actions:
    FOLLOW: &follow
      response: >
        They go to the ice house, and come back by the bird bath. Every left foot is a large boot.
        Every right foot is a soft, shapeless blot, like the print of a pudding.
      do:
        - flag: saw_tracks
    SEARCH: *follow
