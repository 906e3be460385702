"""python -m benchmarks [NAME...]"""

import importlib
import sys

NAMES = [
    "commands",
    "opening",
    "scale",
    "ticks",
    "gym",
    "pie",
    "turtle_drawing",
    "pipeline",
    "queues",
    "chat",
    "views",
    "publishing",
]

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"There is no benchmark {unknown.pop()}. There are: {', '.join(NAMES)}")
for name in sys.argv[1:] or NAMES:
    print(f"\n{name}")
    importlib.import_module(f"benchmarks.{name}").main()
