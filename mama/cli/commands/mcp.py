"""mcp"""

from __future__ import annotations

from typing import Annotated

import typer

from mama.cli.app import CARE, app
from mama.cli.output import warn
from mama.mcp.toolsets import NAMES


@app.command(rich_help_panel=CARE)
def mcp(
    toolset: Annotated[
        str, typer.Option(metavar="NAME", help=f"Whose tools to serve: {', '.join(NAMES)}.")
    ] = "default",
    project_dir: Annotated[
        str, typer.Option(metavar="FOLDER", help="The project, if not the working folder's.")
    ] = "",
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="Serve HTTP on this loopback port. 0 takes any."),
    ] = None,
) -> None:
    """Serve an MCP client, on stdio or over HTTP."""
    # Imported here, as the SDK would slow every other command.
    if port is None:
        from mama.mcp.main import main

        main(toolset, project_dir)
        return
    from mama.mcp import http
    from mama.mcp.service import Service

    service = Service(toolset, project_dir)
    token = http.token_path(service.home)
    http.serve(service, port, lambda url: warn(f"serving {url} with the token in {token}"))
