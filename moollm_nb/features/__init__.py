"""What plugs into the core. A feature has its own rules, verbs, blocks and rendering."""
