"""What a world is made of: rooms, exits, things and characters, read from any dialect."""
