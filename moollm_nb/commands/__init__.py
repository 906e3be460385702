"""The words: one registry, with parsing, help and completion. Thin over the rules."""
