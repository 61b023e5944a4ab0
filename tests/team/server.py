"""A PostgreSQL of our own, on loopback, in a scratch folder."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

NOBODY = 65534
RULES = "host all guarded 127.0.0.1/32 scram-sha-256\nhost all all 127.0.0.1/32 trust\n"


def programs():
    """The folder that holds initdb and pg_ctl, or None."""
    found = shutil.which("initdb", path=os.environ.get("MAMA_TEST_PG_BIN"))
    return Path(found).resolve().parent if found else None


class Server:
    """Any role may log in without a password, except one named `guarded`."""

    def __init__(self, *settings: str) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="mama-pg-"))
        # PostgreSQL refuses to run as root.
        self._user = {"user": NOBODY, "group": NOBODY} if os.geteuid() == 0 else {}
        if self._user:
            os.chown(self.folder, NOBODY, NOBODY)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self._run("initdb", "-U", "postgres", "-E", "UTF8", "--locale=C", "--no-sync")
        (self.folder / "data/pg_hba.conf").write_text(RULES)
        # No test cuts the machine's power, so even a crash of the server loses nothing.
        ours = ["listen_addresses = '127.0.0.1'", "unix_socket_directories = ''", "fsync = off"]
        with open(self.folder / "data/postgresql.conf", "a") as file:
            file.write("\n".join([*ours, f"port = {self.port}", *settings, ""]))

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log", self.folder / "log")

    def stop(self):
        """As a crash would."""
        self._run("pg_ctl", "stop", "--mode=immediate")

    def dsn(self, database="postgres", role="postgres"):
        return f"postgresql://{role}@127.0.0.1:{self.port}/{database}"

    def connect(self, database="postgres", role="postgres"):
        import psycopg

        return psycopg.connect(self.dsn(database, role), autocommit=True)

    def sql(self, query, values=None, *, database="postgres", role="postgres"):
        with self.connect(database, role) as connection:
            cursor = connection.execute(query, values)
            return cursor.fetchall() if cursor.description else cursor.rowcount

    def new_database(self, template="template1"):
        name = f"team_{uuid.uuid4().hex[:8]}"
        self.sql(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY file_copy")
        return name

    def _run(self, program, *args):
        command = [programs() / program, "-D", self.folder / "data", *args]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, **self._user)
        assert done.returncode == 0, done.stdout + done.stderr
