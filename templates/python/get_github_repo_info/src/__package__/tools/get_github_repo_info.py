import asyncio
from typing import Annotated

import httpx2
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from ..server import server
from ..settings import settings

TIMEOUT_SECONDS = 10
RETRY_DELAYS_SECONDS = (0.25, 1)


class Repository(BaseModel):
    full_name: str
    description: str
    stars: int
    forks: int
    language: str
    open_issues: int
    url: str


@server.tool(
    title="GitHub repository info",
    annotations=ToolAnnotations(read_only_hint=True, open_world_hint=True),
)
async def get_github_repo_info(
    owner: Annotated[
        str,
        Field(
            max_length=39,
            pattern=r"^[A-Za-z0-9_-]+$",
            description="The user or organization that owns it",
        ),
    ],
    repo: Annotated[
        str,
        Field(
            max_length=100,
            pattern=r"^\.*[A-Za-z0-9_-][A-Za-z0-9_.-]*$",
            description="The repository's name, without its owner",
        ),
    ],
) -> Repository:
    """Get a GitHub repository's description, stars, forks, language and open issues.
    Use it for current figures. Without a token it sees only public repositories, 60 times an hour.
    """
    response = await get_with_retries(f"/repos/{owner}/{repo}")
    if response.status_code == 404:
        raise ToolError(f"Repository {owner}/{repo} not found")
    if not response.is_success:
        raise ToolError(f"GitHub answered with status {response.status_code}")
    found = response.json()
    return Repository(
        full_name=found["full_name"],
        description=found["description"] or "",
        stars=found["stargazers_count"],
        forks=found["forks_count"],
        language=found["language"] or "",
        open_issues=found["open_issues_count"],
        url=found["html_url"],
    )


async def get_with_retries(path: str) -> httpx2.Response:
    """Try again after a network fault or a 5xx, which often pass."""
    response = await get(path)
    for delay in RETRY_DELAYS_SECONDS:
        if response is not None and response.status_code < 500:
            break
        await asyncio.sleep(delay)
        response = await get(path)
    if response is None:
        raise ToolError("GitHub could not be reached")
    return response


async def get(path: str) -> httpx2.Response | None:
    headers = {"Accept": "application/vnd.github+json"}
    if settings.GITHUB_TOKEN:
        headers["Authorization"] = f"Bearer {settings.GITHUB_TOKEN.get_secret_value().strip()}"
    async with httpx2.AsyncClient(
        base_url=settings.GITHUB_API_URL, timeout=TIMEOUT_SECONDS, follow_redirects=True
    ) as github:
        try:
            return await github.get(path, headers=headers)
        except httpx2.TransportError as error:
            if "certificate" in str(error).lower():
                raise ToolError(
                    f"GitHub's certificate was refused ({error}). To trust a company's "
                    "or proxy's authority, name its PEM file in SSL_CERT_FILE."
                ) from None
            return None
