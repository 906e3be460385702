"""MOOLLM microworlds in Jupyter: directories are rooms, and entering is calling."""
