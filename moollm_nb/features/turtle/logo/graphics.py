"""The words that move the turtle and work its pen. Each function takes the Turtle first."""

from moollm_nb.features.turtle.logo import palette
from moollm_nb.features.turtle.logo.turtle import Turtle as Turtle
from moollm_nb.features.turtle.logo.turtle import as_pair
from moollm_nb.features.turtle.logo.values import exact, table

COMMANDS = table(
    ("forward fd", Turtle.forward, "n"),
    ("back bk", Turtle.back, "n"),
    ("right rt", Turtle.right, "n"),
    ("left lt", Turtle.left, "n"),
    ("setheading seth", Turtle.set_heading, "n"),
    ("setxy", Turtle.move_to, "nn"),
    ("setx", lambda turtle, x: turtle.move_to(x, turtle.y), "n"),
    ("sety", lambda turtle, y: turtle.move_to(turtle.x, y), "n"),
    ("setpos", lambda turtle, place: turtle.move_to(*as_pair(place, "setpos")), "a"),
    ("home", Turtle.home, ""),
    ("arc", Turtle.arc, "nn"),
    ("circle", lambda turtle, radius: turtle.arc(360, radius), "n"),
    ("filled", Turtle.filled, "ci"),
    ("fill", Turtle.flood, ""),
    ("label", Turtle.label, "a"),
    ("setlabelheight", Turtle.set_label_height, "n"),
    ("showturtle st", lambda turtle: setattr(turtle, "shown", True), ""),
    ("hideturtle ht", lambda turtle: setattr(turtle, "shown", False), ""),
    ("penup pu", lambda turtle: turtle.set_pen(False), ""),
    ("pendown pd", lambda turtle: turtle.set_pen(True), ""),
    ("penpaint ppt", lambda turtle: turtle.set_pen(True, "paint"), ""),
    ("penerase pe", lambda turtle: turtle.set_pen(True, "erase"), ""),
    ("penreverse px", lambda turtle: turtle.set_pen(True, "reverse"), ""),
    ("pencolor setpencolor setpc setcolor", Turtle.set_colour, "c"),
    ("penwidth setpensize setpenwidth", Turtle.set_width, "a"),
    ("setpen", Turtle.restore_pen, "a"),
    ("setpalette", Turtle.set_palette, "nc"),
    ("setbackground setbg setscreencolor setsc", Turtle.set_background, "c"),
    ("window", lambda turtle: turtle.set_edges("window"), ""),
    ("wrap", lambda turtle: turtle.set_edges("wrap"), ""),
    ("fence", lambda turtle: turtle.set_edges("fence"), ""),
    ("clean", Turtle.clean, ""),
    ("clearscreen cs", Turtle.clear_screen, ""),
    ("wait", Turtle.wait, "n"),
    # A notebook has no screen to arrange or to redraw.
    ("fullscreen fs splitscreen ss textscreen ts", lambda _: None, ""),
    ("cleartext ct refresh norefresh", lambda _: None, ""),
)
REPORTERS = table(
    ("xcor", lambda turtle: exact(turtle.x), ""),
    ("ycor", lambda turtle: exact(turtle.y), ""),
    ("pos", Turtle.pos, ""),
    ("heading", lambda turtle: exact(turtle.heading) % 360, ""),
    ("towards", Turtle.towards, "a"),
    ("shownp shown?", lambda turtle: turtle.shown, ""),
    ("turtlemode", lambda turtle: turtle.edges, ""),
    (
        "labelsize",
        Turtle.label_size,
        "",
    ),
    ("pendownp pendown?", lambda turtle: turtle.pen_down, ""),
    ("penmode", lambda turtle: turtle.pen_mode, ""),
    ("pencolor pc", lambda turtle: palette.reported(turtle.colour, turtle.palette), ""),
    ("pensize", lambda turtle: (turtle.width, turtle.width), ""),
    ("pen", Turtle.pen, ""),
    ("palette", lambda turtle, n: palette.percentages(palette.colour_of(n, turtle.palette)), "n"),
    ("background bg", Turtle.background_colour, ""),
)
