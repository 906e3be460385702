"""Files, safely: tolerant YAML, edits that keep every other byte, transactions, watching."""
