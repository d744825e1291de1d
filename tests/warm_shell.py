"""Bash, in which spaCy's commands and ours start from a fork of a process that has already imported spaCy.

Each still has its own process, arguments, folder, environment, streams and exit status.
This file is also the server's and the client's script.
"""

import json
import os
import socket
import sys

FUNCTIONS = """
warm() { "$WARM_PYTHON" -I -S "$WARM_SCRIPT" ask "$WARM_SOCKET" "$@"; }
spacy-discourse() { warm spacy_discourse "$@"; }
python() {
    case "${1-} ${2-}" in
        "-m spacy" | "-m spacy_discourse") warm "${@:2}" ;;
        *) command python "$@" ;;
    esac
}
"""


class WarmShell:
    def __init__(self, address):
        self._address = str(address)

    def __enter__(self):
        import subprocess

        command = [sys.executable, "-P", __file__, "serve", self._address]
        self._server = subprocess.Popen(command, stdout=subprocess.PIPE)
        assert self._server.stdout.readline() == b"ready\n"
        return self

    def __exit__(self, *_):
        self._server.terminate()
        self._server.communicate()

    def run(self, script, folder):
        """The result, with both streams in `stdout`. The script stops at its first failure."""
        import subprocess

        path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
        ours = {"WARM_PYTHON": sys.executable, "WARM_SCRIPT": __file__, "WARM_SOCKET": self._address}
        return subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", FUNCTIONS + script],
            cwd=folder,
            env={**os.environ, **ours, "PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=600,
        )


def ask(address, argv):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address)
        socket.send_fds(connection, [b"."], [0, 1, 2])
        connection.sendall(json.dumps([argv, os.getcwd(), dict(os.environ)]).encode() + b"\n")
        return int(connection.makefile().readline() or 1)


def serve(address):
    import socketserver

    import spacy.cli  # noqa: F401

    class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
        def finish_request(self, connection, _):
            _, streams, *_ = socket.recv_fds(connection, 1, 3)
            for number, stream in enumerate(streams):
                os.dup2(stream, number)
            argv, folder, environment = json.loads(connection.makefile().readline())
            os.chdir(folder)
            os.environ.clear()
            os.environ.update(environment)
            connection.sendall(b"%d\n" % run_module(argv))

    with Server(address, None) as server:
        print("ready", flush=True)
        server.serve_forever()


def run_module(argv):
    """As `python -m` does. The server prints any exception, and the client then exits with 1."""
    import runpy

    sys.argv = argv
    try:
        runpy.run_module(argv[0], run_name="__main__", alter_sys=True)
    except SystemExit as stop:
        if isinstance(stop.code, str):
            raise RuntimeError(stop.code) from stop
        return stop.code or 0
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
    return 0


if __name__ == "__main__":
    role, address, *argv = sys.argv[1:]
    sys.exit(serve(address) if role == "serve" else ask(address, argv))
