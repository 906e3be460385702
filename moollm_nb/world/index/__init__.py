"""Which rooms there are and who is where, so that no command walks the tree."""
