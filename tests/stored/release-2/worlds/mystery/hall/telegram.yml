object:
  name: Telegram
  emoji: ✉️
  description: |
    "TO THE ASTRONOMICAL SOCIETY. NEW COMET IN PERSEUS. PLATE STOLEN BUT POSITION CERTAIN.
    PROPOSE NAME COMET VENN. VENN."

    On the back you have pencilled your method: TALK TO everybody, ASK them ABOUT things, READ and
    SEARCH what you can, and ACCUSE somebody only when you hold the proof. GOALS and HINT will help.
