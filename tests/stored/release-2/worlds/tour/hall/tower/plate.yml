object:
  name: Maker's Plate
  emoji: 🪧
  description: |
    It says that code is a place too. Run this in a cell, and you are inside beam.py:

        import moollm_nb
        me = moollm_nb.current()
        me.mount("works", me.world.root / "hall/tower")
        me.do("enter @works/beam.py")
  portable: false
