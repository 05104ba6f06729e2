"""The routes under gunicorn."""

import socket
from ipaddress import ip_address

from flask import Flask
from gunicorn.app.base import BaseApplication

from indexing.errors import RelatednessError
from indexing.progress import note
from relatedness.api import Relatedness
from relatedness.config import Config
from relatedness.service.app import create_app


def serve(config: Config) -> None:
    """Serve until stopped. A missing store is an error: nothing is built."""
    # This process forks, so it checks the store with the engine that needs no Java.
    with Relatedness.open(engine="table", config=config, build_starter=False) as store:
        build_id = store.build_id
    listener = _listen(config.host, config.port)
    address, port = listener.getsockname()[:2]
    host = f"[{address}]" if ":" in address else address
    # A web page can point its own name at loopback, so only our names are answered there.
    hosts = [host, config.host, "localhost"] if ip_address(address).is_loopback else None
    note(f"Serving build {build_id} at http://{host}:{port}")
    _Server(config, listener.detach(), hosts).run()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise RelatednessError(
            f"Cannot listen on {host!r}, port {port}: {error}. Give another --host or --port."
        ) from None


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, config: Config, listener: int, hosts: list[str] | None) -> None:
        self._config, self._listener, self._hosts = config, listener, hosts
        super().__init__()

    def load_config(self) -> None:
        settings = {
            "bind": f"fd://{self._listener}",
            "workers": 1,
            "threads": 8,
            "limit_request_line": 8190,  # the most that gunicorn allows, short of no limit
            "graceful_timeout": 5,
            "control_socket_disable": True,
            "loglevel": "warning",
        }
        for name, value in settings.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        store = Relatedness.open(config=self._config, build_starter=False)
        return create_app(store, self._hosts)
