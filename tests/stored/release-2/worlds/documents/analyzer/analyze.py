"""Print a parsed document's length and keywords as JSON."""

import json
import sys
from collections import Counter
from pathlib import Path

COMMON = {"the", "and", "that", "its", "for", "too", "would", "when"}

document = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
counts = Counter(word for word in document["words"] if len(word) > 2 and word not in COMMON)
keywords = [word for word, _ in counts.most_common(3)]
summary = {"title": document["title"], "length": len(document["words"]), "keywords": keywords}
print(json.dumps(summary))
