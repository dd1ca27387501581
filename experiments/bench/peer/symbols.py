"""How the kit numbers a problem's tokens and a tree's symbols."""

# Symbols below this are operators. Then come the constants, and then the problem's quantities.
OPERATORS = 5
# The token that stands in a quantity's place.
QUANTITY = -1
# The score of a symbol that a problem lacks.
IMPOSSIBLE = -1e9
