"""What can happen in a world, a module a topic."""
