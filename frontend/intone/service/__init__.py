"""The HTTP and WebSocket service. It needs the `serve` extra."""

from intone.service.app import create_app
from intone.service.limits import Limits

__all__ = ["Limits", "create_app"]
