"""The command, from taking the folder to its last tables."""

import gc
import logging
import os
import signal
import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import uvicorn

from facade.errors import FacadeError
from facade.results.sharing import held_whole
from facade.results.store import Store
from facade.review.app import make_app
from facade.review.desk import Desk
from facade.review.guard import HOST, Guard
from facade.review.photos import Photos

log = logging.getLogger(__name__)

USUAL_PORT = 8642  # a browser keeps unsaved edits by port, so a restart should get the same one


def serve(results: Path, photos: Path | None, port: int | None, opens_browser: bool) -> None:
    store = Store(results)
    if store.settings() is None or not len(store):
        raise FacadeError(f"{results} holds no results; name the --out of predict or measure")
    with held_whole(store.path, "facade review"), listening(port) as listener:
        desk = Desk(store, Photos(store.path, photos))
        gc.freeze()  # searching thousands of records for garbage would stall an edit
        guard = Guard(make_app(desk), listener.getsockname()[1])
        log.info("Review the walls at this address, and stop with Ctrl-C:")
        print(guard.address(guard.token), flush=True)
        if opens_browser:
            address = guard.address(guard.single_use_token)
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            server_of(guard).run([listener])
        gc.unfreeze()  # or native libraries report leaks at the exit
        desk.publisher.publish()
        log.info("The files in %s hold all corrections.", results)


def listening(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((HOST, USUAL_PORT))
    try:
        return socket.create_server((HOST, port or 0))
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        raise FacadeError(f"port {port} cannot be used ({reason}); choose another --port") from None


def server_of(guard: Guard) -> uvicorn.Server:
    config = uvicorn.Config(
        guard, log_level="error", lifespan="off", ws="none", proxy_headers=False
    )
    return uvicorn.Server(config)
