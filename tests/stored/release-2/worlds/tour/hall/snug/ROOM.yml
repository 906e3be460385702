# A private region: nobody is shown the way in, but anybody may try `enter snug`.
room:
  name: The Snug
  type: region
  description: Two armchairs are wedged under the stair, where the keepers go off duty.
  access:
    visibility: private
    requires: off-duty OR spyglass  # A flag, or a thing that is carried.
    who_allowed: [keeper]
    who_denied: [cat-mizzen]
  rules: [No talk of the weather]
  privacy: {eavesdropping: false, visible_from_parent: false}
  narrative:
    on_enter: You duck under the stair, and the wind drops to a mutter.
    on_exit: The wind finds you again.
  npcs:
    relief-keeper: Asleep since Tuesday, with one boot on.
  cards_in_play:
    - {instance: patience-001, card: Patience, goal: Get all four aces out}
