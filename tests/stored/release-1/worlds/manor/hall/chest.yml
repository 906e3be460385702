object:
  name: Chest
  portable: false
  locked: true
  unlock_with: brass-key
  open: false
  contents:
    - name: Ruby  # Paste, really.
      tags: [gem]
    - name: Pouch
      contents: [pearl]
