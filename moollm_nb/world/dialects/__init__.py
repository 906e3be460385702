"""Every loose way of writing a world, read into the one model."""
