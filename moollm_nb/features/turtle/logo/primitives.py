"""All of Logo's own words."""

from moollm_nb.features.turtle.logo import control, data, graphics, sums, workspace

COMMANDS = graphics.COMMANDS | control.COMMANDS | data.COMMANDS | sums.COMMANDS | workspace.COMMANDS
REPORTERS = (
    graphics.REPORTERS | control.REPORTERS | data.REPORTERS | sums.REPORTERS | workspace.REPORTERS
)
EITHER = control.EITHER
# A word may be both a command and a reporter. Then its place in the line decides.
AS_INSTRUCTION = REPORTERS | EITHER | COMMANDS
AS_INPUT = REPORTERS | EITHER
OF_THE_TURTLE = {*graphics.COMMANDS.values(), *graphics.REPORTERS.values()}
TAKING_A_COLOUR = {name for name, each in graphics.COMMANDS.items() if each.inputs[:1] == "c"}

# A procedure may take the name of any other, as handouts define their own CIRCLE, ABS or WINDOW.
RESERVED = """
    forward fd back bk right rt left lt setheading seth setxy home penup pu pendown pd setpencolor
    setpc setpensize clean clearscreen cs print make xcor ycor heading repcount random sqrt sin cos
    round remainder not and or repeat if ifelse stop output op to end
"""
