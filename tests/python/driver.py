"""A Jupyter client that gathers all the messages about a request."""

from dataclasses import dataclass

from jupyter_client.manager import KernelManager
from jupyter_kernel_test.msgspec_v5 import validate_message

TIMEOUT = 60


@dataclass
class Response:
    reply: dict
    outputs: list

    @property
    def status(self):
        return self.reply["status"]

    def of_type(self, kind):
        return [message["content"] for message in self.outputs if message["msg_type"] == kind]

    @property
    def printed(self):
        return "".join(content["text"] for content in self.of_type("stream"))

    @property
    def value(self):
        """The first line of the result, without the type beneath it."""
        (result,) = self.of_type("execute_result")
        return result["data"]["text/plain"].splitlines()[0].split(" = ", 1)[-1]


class Kernel:
    def __init__(self, **settings):
        self.manager = KernelManager(kernel_name="m2", **settings)
        self.manager.start_kernel()
        self.client = self.connect()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)

    def connect(self):
        client = self.manager.client()
        client.start_channels()
        client.wait_for_ready(timeout=TIMEOUT)
        return client

    def published(self, request):
        """The request's messages on iopub, up to its idle status."""
        while True:
            message = self.client.get_iopub_msg(timeout=TIMEOUT)
            if message["parent_header"]["msg_id"] == request:
                validate_message(message)
                if message["content"].get("execution_state") == "idle":
                    return
                yield message

    def response(self, request):
        outputs = [m for m in self.published(request) if m["msg_type"] not in ("status", "execute_input")]
        while (reply := self.client.get_shell_msg(timeout=TIMEOUT))["parent_header"]["msg_id"] != request:
            pass
        return Response(reply["content"], outputs)

    def run(self, code, **options):
        return self.response(self.client.execute(code, **options))

    def begin(self, code):
        """Starts a cell, and returns its request once the cell is running."""
        request = self.client.execute(f'print "running"\n{code}')
        next(message for message in self.published(request) if message["msg_type"] == "stream")
        return request

    def send(self, kind, content, channel="shell"):
        message = self.client.session.msg(kind, content)
        getattr(self.client, f"{channel}_channel").send(message)
        return message["header"]["msg_id"]

    def exit_status(self):
        return self.manager.provisioner.process.wait(TIMEOUT)
