"""The page's side of the bridge, in Python: requests, checkpoints, and a worker that can be killed."""

import json

from transformer_lab.commands import COMMANDS
from transformer_lab.page import bridge
from transformer_lab.page.pickles import PAGE_STORE


class FakePage:
    def __init__(self):
        self.pickles, self.root = {}, None
        self.restart()

    @property
    def state(self):
        return bridge._lab().state

    def restart(self):
        bridge._lab.cache_clear()
        PAGE_STORE.__init__()
        if self.root:
            self.exchange({"name": "recovery.restore", "args": {"root": self.root}})

    def exchange(self, request, data=None):
        text, *buffers = bridge.handle(json.dumps({"ticket": 0} | request), data)
        reply = json.loads(text, object_hook=lambda it: bytes(buffers[it["$bytes"] - 1]) if "$bytes" in it else it)
        return (
            self.exchange(request | {"supplied": self.sizes(keys)}, self.joined(keys))
            if (keys := reply.get("missing"))
            else reply
        )

    def ask(self, name, data=None, /, **args):
        """The result, or the code of the refusal. Whatever is not a view is followed by a checkpoint."""
        reply = self.exchange({"name": name, "args": args}, data)
        while "progress" in reply:
            reply = self.exchange({"name": "continue"})
        if COMMANDS[name].kind != "view":
            self.checkpoint()
        return reply["refusal"]["code"] if "refusal" in reply else reply["result"]

    def checkpoint(self):
        result = self.exchange({"name": "recovery.checkpoint"})["result"]
        self.pickles = {key: (self.pickles | result["pickles"])[key] for key in result["keep"]}
        self.root = result["root"]

    def moment(self, entry):
        keys = entry.moment.whole.keys
        with PAGE_STORE.supplied(self.sizes(keys), self.joined(keys)):
            return entry.moment()

    def sizes(self, keys):
        return [(key, len(self.pickles[key])) for key in keys]

    def joined(self, keys):
        return b"".join(self.pickles[key] for key in keys)
