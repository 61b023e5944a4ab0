import pytest

from mama.mcp.service import Service
from mama.recall.keyword_ranker import KeywordRanker
from tests.mcp_server.clients import Direct


@pytest.fixture
def direct(workspace, project, monkeypatch):
    """Makes in-process clients of a toolset, over the same store as `workspace`."""
    monkeypatch.setenv("MAMA_HOME", workspace.home.root)

    def connect(toolset="default", folder=project):
        service = Service(toolset, str(folder))
        service.ranker = KeywordRanker("no daemon in this test")
        return Direct(service)

    return connect


@pytest.fixture
def client(direct):
    return direct()
