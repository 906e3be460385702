room:
  name: Forge
  description: The smith wants ingots too, and in a rush wants them more. Try flag rush, then tick.
  logistic_advertisements:
    NEED_INGOTS:
      wants:
        - {item: ingot, count: 10}
      score: 30
      score_if: has_flag(rush)
      score_bonus: 60
  exits:
    south: ../yard/
