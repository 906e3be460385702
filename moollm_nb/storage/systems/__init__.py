"""What differs between the systems that a world's files may be on, above all their locks.

`current` is chosen here, and everything else asks it. The chat programs import this, and must
start quickly, so only the system in use is loaded.
"""

import sys

from moollm_nb.storage.systems.system import System

current: System
if sys.platform == "linux":
    from moollm_nb.storage.systems.linux import Linux

    current = Linux()
elif sys.platform == "win32":
    from moollm_nb.storage.systems.windows import Windows

    current = Windows()
elif sys.platform == "emscripten":
    from moollm_nb.storage.systems.browser import Browser

    current = Browser()
else:
    from moollm_nb.storage.systems.posix import Posix

    current = Posix()
