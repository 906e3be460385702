"""Run by JupyterLite's kernel as it starts, in the notebook's own namespace.

It loads the magics, as the MOOLLM kernel does, and tells the page that Python is ready. IPython
does not count this as loading the extension, so `%load_ext moollm_nb` still says nothing.
"""


def _start(shell: object) -> None:
    from importlib import import_module

    import_module("moollm_nb.publishing.lite_drive").take_over(shell)
    import_module("moollm_nb.publishing.lite_messages").keep_nulls()
    import_module("moollm_nb").load_ipython_extension(shell)
    import_module("js").BroadcastChannel.new("moollm-loading").postMessage("ready")


if __name__ == "__main__":
    _start(globals()["get_ipython"]())
    del _start
