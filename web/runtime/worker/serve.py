"""The script that PyScript runs in the worker: it connects the page to the lab."""

import sitecustomize
from _page import serve
from pyodide.ffi import JsBuffer, JsProxy, create_proxy, to_js

from transformer_lab.jobs import WAITING
from transformer_lab.page import drafts, screen  # noqa: F401  (the first screen)
from transformer_lab.page.bridge import handle


def answer(request: str, payload: JsBuffer | None) -> JsProxy:
    return to_js(handle(request, None if payload is None else payload.to_bytes()), create_pyproxies=False)


sitecustomize.started()
serve(create_proxy(answer), create_proxy(lambda: WAITING.asked))
