"""A real kernel, spoken to as a notebook would."""

from dataclasses import dataclass, field

from jupyter_client.manager import start_new_kernel

WIDGET = "application/vnd.jupyter.widget-view+json"


@dataclass
class Outputs:
    """What a cell left: the text of each output, its live views, and the error that stopped it."""

    shown: list[str] = field(default_factory=list)
    views: int = 0
    printed: str = ""
    help: str = ""
    error: list[str] | None = None


class Kernel:
    def __init__(self, **options):
        self._manager, self._client = start_new_kernel(kernel_name="python3", **options)

    def attempt(self, cell):
        outputs = Outputs()

        def note(message):
            content = message["content"]
            match message["msg_type"]:
                case "display_data" if WIDGET in content["data"]:
                    outputs.views += 1
                case "display_data" | "execute_result":
                    outputs.shown.append(content["data"]["text/plain"])
                case "stream":
                    outputs.printed += content["text"]

        reply = self._client.execute_interactive(
            cell, output_hook=note, stop_on_error=False, timeout=60
        )["content"]
        outputs.error = reply["traceback"] if reply["status"] == "error" else None
        outputs.help = "".join(page["data"]["text/plain"] for page in reply.get("payload", []))
        return outputs

    def run(self, cell):
        outputs = self.attempt(cell)
        assert outputs.error is None, "\n".join(outputs.error)
        return outputs

    def value(self, expression):
        return self.run(f"print({expression}, end='')").printed

    def tab(self, cell):
        """What the cell could become when Tab is pressed at its end."""
        reply = self._client.complete(cell, reply=True, timeout=60)["content"]
        return [cell[: reply["cursor_start"]] + match for match in reply["matches"]]

    def interrupt(self):
        self._manager.interrupt_kernel()

    def close(self):
        self._client.stop_channels()
        self._manager.shutdown_kernel(now=True)
