room:
  name: Sorter
  routing_rules:
    - {if: weight > 5, throw_to: [van, shelf]}
    - default: shelf
  exits:
    van: ../van/
    shelf: ../shelf/
