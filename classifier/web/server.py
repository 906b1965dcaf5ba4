"""Serving the labeling page."""

import logging
import secrets
import socket
from ipaddress import ip_address

from waitress import create_server

from classifier.errors import ClassifierError
from classifier.labels.sessions.session import Session
from classifier.web.app import create_app

_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
_MAX_REQUEST_BYTES = 64 * 1024


class Server:
    def __init__(self, session: Session, annotator: str, host: str = "127.0.0.1", port: int = 0) -> None:
        """Without an `annotator`, each tab asks for a name. Port 0 is any free one."""
        listener = _listen(host, port)
        address, port = listener.getsockname()[:2]
        self.is_private = ip_address(address).is_loopback
        token = secrets.token_urlsafe(24)
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{port}/?token={token}"
        app = create_app(session, token, {host.lower(), *_LOOPBACK_NAMES}, annotator)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._server = create_server(app, sockets=[listener], max_request_body_size=_MAX_REQUEST_BYTES)

    def run(self) -> None:
        """Until Ctrl-C."""
        self._server.run()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if ip_address(address[0]).is_unspecified:
            raise ClassifierError(
                f"The page cannot check requests against the host {host}.",
                "Give --host the name or address that annotators will type.",
            )
        return socket.create_server(address[:2], family=family)
    except OSError as error:
        raise ClassifierError(
            f"Cannot listen on {host}, port {port}: {error.strerror}.", "Choose another --host or --port."
        ) from error
