"""Print a document's title and words as JSON."""

import json
import re
import sys
from pathlib import Path

text = Path(sys.argv[1]).read_text(encoding="utf-8-sig").strip()
if not text:
    sys.exit("The document is empty.")
title, _, body = text.partition("\n")
print(json.dumps({"title": title.strip("# "), "words": re.findall(r"\w+", body.lower())}))
