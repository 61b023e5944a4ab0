"""Where the daemon listens, and the least HTTP that a hook needs to reach it.

This runs on every prompt, so it imports only what is built into the interpreter.
"""

import _socket
import time

ENDPOINT_FILE = "run/endpoint"
# While this file exists, hooks give the daemon only a moment. The daemon removes it.
STUCK_FILE = "run/stuck"
TOKEN_HEADER = "authorization"
PROOF_HEADER = "x-mama-proof"


class Endpoint:
    """Clients send `token`. The daemon answers with `proof`, which a stranger there lacks."""

    def __init__(self, version: str, pid: str, address: str, token: str, proof: str) -> None:
        self.version = version
        self.pid = int(pid)
        self.address = address  # A socket's path, or a port on loopback.
        self.token = token
        self.proof = proof

    def to_text(self) -> str:
        return f"{self.version}\n{self.pid}\n{self.address}\n{self.token}\n{self.proof}\n"

    @property
    def port(self) -> int:
        return int(self.address) if self.address.isdecimal() else 0

    def post(self, path: str, body: bytes, wait: float) -> "bytes | None":
        """The body of a 200 reply. None if no daemon is there; TimeoutError if it is silent."""
        deadline = time.monotonic() + wait
        head = (
            f"POST {path} HTTP/1.1\r\nhost: mama\r\n{TOKEN_HEADER}: Bearer {self.token}\r\n"
            f"content-length: {len(body)}\r\nconnection: close\r\n\r\n"
        )
        connection = _socket.socket(_socket.AF_INET if self.port else _socket.AF_UNIX)
        try:
            connection.settimeout(wait)
            connection.connect(("127.0.0.1", self.port) if self.port else self.address)
            connection.sendall(head.encode() + body)
            reply = b""
            while not _is_whole(reply):
                connection.settimeout(max(deadline - time.monotonic(), 0.001))
                if not (chunk := connection.recv(65536)):
                    return None
                reply += chunk
        except (_socket.timeout, BlockingIOError):
            raise TimeoutError from None
        except (OSError, ValueError):
            return None
        finally:
            connection.close()
        headers, _, content = reply.partition(b"\r\n\r\n")
        genuine = f"{PROOF_HEADER}: {self.proof}".encode() in headers
        return content if genuine and headers.startswith(b"HTTP/1.1 200") else None


def read_endpoint(home_root: str) -> "Endpoint | None":
    """The last daemon's endpoint. That daemon may be gone."""
    try:
        with open(f"{home_root}/{ENDPOINT_FILE}", "rb", buffering=0) as file:
            return Endpoint(*file.read().decode().split("\n")[:5])
    except (OSError, ValueError, TypeError):
        return None


def _is_whole(reply: bytes) -> bool:
    headers, ended, content = reply.partition(b"\r\n\r\n")
    length = headers.partition(b"content-length: ")[2].partition(b"\r")[0]
    return bool(ended) and len(content) >= int(length)
