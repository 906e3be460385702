"""Play copies: making one, claiming it, and keeping one that holds somebody's work."""
