"""An agent for tests: the MCP SDK's own client on a real `moollm-nb mcp`, with no `await`."""

import os
import sys
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

PROGRAM = [sys.executable, "-c", "import sys, moollm_nb.cli as cli; sys.exit(cli.main())"]


class Agent:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return self._portal.call(self._client.list_tools).tools

    def start(self, tool, **arguments):
        """Begin a call, and return its future."""
        return self._portal.start_task_soon(self._client.call_tool, tool, arguments)

    def call(self, tool, **arguments):
        return self.start(tool, **arguments).result(timeout=60)

    def do(self, command):
        return self.call("do", command=command)


@contextmanager
def agent_in(root, *options, mode="auto"):
    arguments = [*PROGRAM[1:], "mcp", str(root), *options]
    server = StdioServerParameters(command=PROGRAM[0], args=arguments, env=dict(os.environ))
    client = Client(stdio_client(server, sys.__stderr__), mode=mode)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Agent(portal, client)
