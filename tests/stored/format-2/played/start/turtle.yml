turtle:
  name: Turtle
  emoji: 🐢
  description: A clockwork turtle with a pen in its tail. RIDE it, then try forward 80.
  position: {x: 20, y: 10}
  heading: 180  # Degrees. 0 is north, and 90 is east.
  pen_down: true
  pen_color: "#e94560"
  rider: null
