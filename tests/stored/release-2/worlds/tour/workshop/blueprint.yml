object:
  name: Blueprint
  emoji: 📐
  description: Plans for a second lighthouse, in case this one gets lonely.
