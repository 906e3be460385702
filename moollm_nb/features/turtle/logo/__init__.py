"""A small Logo. A program is compiled to closures, which move a turtle that is only in memory."""
