"""Putting MCP on the port of the other routes, behind the same gate."""

import asyncio
import gc
from collections.abc import Mapping
from typing import Any

from probant.service import Service
from probant.web.gate import CALLER, App, Message, Receive, Send

_PATHS = ("/mcp", "/mcp/")


class McpMount:
    """The SDK takes a second to import, so a worker does that at its first MCP request, off the event loop."""

    def __init__(self, others: App, service: Service) -> None:
        self.others, self.service = others, service
        self._endpoint: App | None = None
        self._loading = asyncio.Lock()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope.get("path") not in _PATHS:
            return await self.others(scope, receive, send)
        async with self._loading:
            if self._endpoint is None:
                self._endpoint = await asyncio.to_thread(self._load)
        return await self._endpoint(scope, receive, send)

    def _load(self) -> App:
        from probant.mcp.server import HttpEndpoint
        from probant.mcp.tool import Call

        def call_of(scope: Mapping[str, Any]) -> Call:
            caller = scope[CALLER]
            return Call(self.service.seen_by(caller.name, caller.role, caller.clearance), caller.name)

        # The gate lets no stranger reach this path, and the tools only read, which every role may.
        endpoint = HttpEndpoint(call_of)
        gc.freeze()  # Else each full collection would walk the SDK's modules, on any route's time.
        return endpoint
