"""An MCP server whose schemas every client accepts, and whose errors say what to do."""

import inspect
import json
from collections.abc import Awaitable, Callable, Iterable
from typing import Annotated, Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.mcpserver.tools import Tool
from mcp.types import CallToolResult, InputRequiredResult, TextContent, ToolAnnotations
from pydantic import BeforeValidator, Field, ValidationError

from annotate_mcp.errors import AnnotateError, first_problem
from annotate_mcp.metrics import Metrics

_ALIASES = {"markId": "mark_id"}
# Besides what some clients reject, what would cost every conversation tokens and tell a model nothing.
_UNPUBLISHED = {"$defs", "$ref", "anyOf", "title", "additionalProperties"}

JsonText = Annotated[
    str, BeforeValidator(lambda given: given if isinstance(given, str) else json.dumps(given))
]
"""JSON as text, which a model may also send as the value itself."""

Output = Annotated[str | None, Field(description="A path to write it to")]


class PlainServer(MCPServer[None]):
    def __init__(
        self, name: str, version: str, instructions: str, tools: Iterable[Tool], metrics: Metrics
    ) -> None:
        self._metrics = metrics
        self._tools = {each.name: each for each in tools}
        super().__init__(
            name,
            version=version,
            instructions=instructions,
            tools=[*self._tools.values()],
            log_level="WARNING",
        )

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        if name not in self._tools:
            return await super().call_tool(name, arguments, context)
        with self._metrics.timing(name) as call:
            result = await self._call(name, arguments, context)
            if isinstance(result, CallToolResult):
                call.failed = result.is_error
                for part in result.content:
                    if isinstance(part, TextContent):
                        # Half of a surrogate pair cannot be sent, and would end the server.
                        part.text = part.text.encode(errors="replace").decode()
            return result

    async def _call(
        self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None
    ) -> CallToolResult | InputRequiredResult:
        # Models often send null for a parameter that they mean to leave out.
        given = {_ALIASES.get(key, key): value for key, value in arguments.items() if value is not None}
        known = self._tools[name].parameters["properties"]
        if unknown := ", ".join(key for key in given if key not in known):
            return _failure(f"{name} has no parameter {unknown}. It takes: {', '.join(known) or 'none'}.")
        try:
            return await super().call_tool(name, given, context)
        except ToolError as error:
            if isinstance(error.__cause__, AnnotateError):
                return _failure(str(error.__cause__))
            if isinstance(error.__cause__, ValidationError):
                return _failure(f"{first_problem(error.__cause__)}. Correct it and call {name} again.")
            raise


def tool(function: Callable[..., Awaitable[CallToolResult]], *, read_only: bool = False) -> Tool:
    # With structured content, several clients hide the text and the pictures.
    made = Tool.from_function(
        function,
        description=" ".join((inspect.getdoc(function) or "").split()),
        annotations=ToolAnnotations(read_only_hint=True) if read_only else None,
        structured_output=False,
    )
    made.parameters = _plain(made.parameters, made.parameters.get("$defs", {}))
    return made


def _plain(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Some clients reject `$ref` and `anyOf`, so a union is published as its first choice."""
    plain = {key: value for key, value in schema.items() if key not in _UNPUBLISHED}
    if plain.get("default") in (None, "") or plain["default"] is False:
        plain.pop("default", None)
    if "$ref" in schema:
        model = _plain(definitions[schema["$ref"].rpartition("/")[2]], definitions)
        model.pop("description", None)  # A docstring is for readers of the code.
        return model | plain
    if "anyOf" in schema:
        return _plain(schema["anyOf"][0], definitions) | plain
    if "items" in plain:
        plain["items"] = _plain(plain["items"], definitions)
    if "properties" in plain:
        plain["properties"] = {name: _plain(each, definitions) for name, each in plain["properties"].items()}
    return plain


def _failure(message: str) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=message)], is_error=True)
