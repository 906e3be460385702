"""The live views. A view holds no world state and no rule."""
