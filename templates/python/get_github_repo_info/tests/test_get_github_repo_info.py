import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

from mcp.types import CallToolResult

from client import connect, error_of

REPOSITORY = {
    "full_name": "acme/widgets",
    "description": None,
    "stargazers_count": 12,
    "forks_count": 3,
    "language": "Python",
    "open_issues_count": 1,
    "html_url": "https://github.com/acme/widgets",
}


async def call_with_statuses(statuses: list[int]) -> tuple[CallToolResult, list[str]]:
    """Call the tool against a local stand-in for GitHub, which gives these statuses in turn."""
    requests: list[str] = []

    class GitHub(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            requests.append(f"{self.path} {self.headers['Authorization']}")
            self.send_response(statuses[len(requests) - 1])
            self.end_headers()
            self.wfile.write(json.dumps(REPOSITORY).encode())

    with HTTPServer(("127.0.0.1", 0), GitHub) as github:
        Thread(target=github.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{github.server_port}"
        async with connect({"GITHUB_API_URL": url, "GITHUB_TOKEN": "test-token"}) as client:
            arguments = {"owner": "acme", "repo": "widgets"}
            result = await client.call_tool("get_github_repo_info", arguments)
        github.shutdown()
    return result, requests


async def test_sends_the_token_and_tries_again_after_a_503() -> None:
    result, requests = await call_with_statuses([503, 200])
    assert requests == ["/repos/acme/widgets Bearer test-token"] * 2
    assert result.structured_content == {
        "full_name": "acme/widgets",
        "description": "",
        "stars": 12,
        "forks": 3,
        "language": "Python",
        "open_issues": 1,
        "url": "https://github.com/acme/widgets",
    }


async def test_reports_a_missing_repository() -> None:
    result, _ = await call_with_statuses([404])
    assert error_of(result) == "Repository acme/widgets not found"
