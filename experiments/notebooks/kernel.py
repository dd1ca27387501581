"""Deno's Jupyter kernel behind a relay that adds what it lacks.

- Stop asks a training cell to save and end, and terminates one that awaits nothing. The variables live.
- A syntax error is shown, with its place.
- A mistake in a cell's own code is shown without a stack.
- When a cell fails, the cells that wait behind it are aborted.

Usage: kernel.py DENO CONNECTION_FILE
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable

import zmq
from jupyter_client.connect import write_connection_file
from jupyter_client.session import Session

# Runs before the first cell. lib/support/cell.ts is its other end. A byte on standard input means Stop, and the
# end of the input means that the relay is gone.
PRELUDE = """{
  const held = new Set();
  const tell = () => Deno.jupyter.broadcast("scr_held", { held: held.size > 0 });
  globalThis[Symbol.for("scr.cell")] = (stop) => {
    if (held.add(stop).size === 1) tell();
    return () => held.delete(stop) && held.size === 0 && tell();
  };
  (async () => {
    for await (const _ of Deno.stdin.readable) held.forEach((stop) => stop());
    Deno.exit();
  })();
}"""

# Run All sends its cells in a burst, of which some may still be on their way when the first fails.
BURST_MILLISECONDS = 200
# Deno may send a cell's value just after it says that it is idle, when a client has stopped listening.
LATE_SECONDS = 0.05
GRACE_SECONDS = 2
# Another program may take one of Deno's ports before Deno binds it. Deno is then started again, on others.
STARTS = 3
ADVICE = "The cell stops when it next trains or predicts. To end it before then, restart the kernel.\n"
CHANNELS = ("shell", "control", "stdin", "iopub")


class Relay:
    def __init__(self, deno: str, connection: dict, folder: str) -> None:
        key = connection["key"].encode()
        self.program = deno
        self.session = Session(key=key, digest_history_size=0)
        self.front, self.back = {}, {}
        context = zmq.Context()
        context.linger = 1000
        # Jupyter's ports are bound before Deno's are chosen among the free ones, or one might be chosen for both.
        for name in CHANNELS:
            self.front[name] = context.socket(zmq.PUB if name == "iopub" else zmq.ROUTER)
            self.front[name].bind(f"tcp://{connection['ip']}:{connection[name + '_port']}")
        self.heartbeat = context.socket(zmq.REP)
        self.heartbeat.bind(f"tcp://{connection['ip']}:{connection['hb_port']}")
        for _ in range(STARTS):
            if self.launch(context, os.path.join(folder, "kernel.json"), key):
                break

        self.senders = {}  # who waits for the answer to each request
        self.waiting = deque()  # cells, which Deno gets one at a time
        self.running = self.stop_at = None
        self.ending = {}  # the running cell's reply and its last status, held back until both are here
        self.is_held = self.was_asked = self.was_advised = self.was_terminated = self.has_told = False

    def launch(self, context: zmq.Context, path: str, key: bytes) -> bool:
        """Starts Deno, and waits until its outputs arrive, so that none of a user's is lost. False if it ends first."""
        _, inner = write_connection_file(path, ip="127.0.0.1", key=key)
        self.deno = subprocess.Popen([self.program, "jupyter", "--quiet", "--kernel", "--conn", path], stdin=subprocess.PIPE)
        for name in CHANNELS:
            if name in self.back:
                self.back[name].close(linger=0)
            self.back[name] = context.socket(zmq.SUB if name == "iopub" else zmq.DEALER)
            self.back[name].connect(f"tcp://127.0.0.1:{inner[name + '_port']}")
        self.back["iopub"].subscribe(b"")
        while not self.back["iopub"].poll(200) and self.deno.poll() is None:
            self.session.send(self.back["shell"], "kernel_info_request", {})
        return self.deno.poll() is None

    def publish(self, kind: str, content: dict, parent: dict) -> None:
        self.session.send(self.front["iopub"], kind, content, parent=parent)

    def abort(self, cell: dict) -> None:
        self.publish("status", {"execution_state": "busy"}, cell)
        sender = self.senders.pop(cell["msg_id"])
        self.session.send(self.front["shell"], "execute_reply", {"status": "aborted"}, parent=cell, ident=sender)
        self.publish("status", {"execution_state": "idle"}, cell)

    def next_cell(self) -> None:
        if self.waiting and not self.running:
            self.running, self.ending, self.stop_at = self.waiting.popleft(), {}, None
            self.is_held = self.was_asked = self.was_advised = self.was_terminated = self.has_told = False
            self.session.send(self.back["shell"], self.running)

    def stop(self) -> None:
        """Work that can save is asked to. Terminating code after an await leaves Deno waiting for it for ever."""
        if not self.stop_at:
            return
        if self.is_held and not self.was_asked:
            self.deno.stdin.write(b".")
            self.deno.stdin.flush()
            self.stop_at, self.was_asked = None, True
        elif time.monotonic() > self.stop_at + GRACE_SECONDS:
            if "await" not in self.running["content"]["code"]:
                self.session.send(self.back["control"], "interrupt_request", {})
                self.stop_at, self.was_terminated = None, True
            elif not self.was_advised:
                self.publish("stream", {"name": "stderr", "text": ADVICE}, self.running)
                self.was_advised = True

    def from_user(self, channel: str, sender: list, message: dict) -> None:
        kind = message["msg_type"]
        if kind == "interrupt_request":
            self.stop_at = self.stop_at or time.monotonic()
            self.session.send(self.front[channel], "interrupt_reply", {"status": "ok"}, parent=message, ident=sender)
            return
        self.senders[message["msg_id"]] = sender
        if kind == "execute_request":
            self.waiting.append(message)
        else:
            self.session.send(self.back[channel], message)

    def failure(self) -> dict:
        """Why Deno failed a cell without a word. Its formatter parses as its kernel does, and names the place."""
        name, text = "Interrupted", "The cell was stopped."
        if not self.was_terminated:
            parsed = subprocess.run(
                [self.program, "fmt", "--no-config", "--ext=ts", "-"],
                input=self.running["content"]["code"],
                capture_output=True,
                encoding="utf-8",
                env={**os.environ, "NO_COLOR": "1", "RUST_BACKTRACE": "0"},
            )
            found = re.sub(r"\S*_stdin\.ts:(\d+):(\d+)", r"line \1, column \2", parsed.stderr)
            name, text = "SyntaxError", re.sub(r"^error: (SyntaxError: )?", "", found).strip() or "Deno cannot parse the cell."
        return {"ename": name, "evalue": text, "traceback": f"{name}: {text}".splitlines()}

    def end_cell(self) -> None:
        deadline = time.monotonic() + LATE_SECONDS
        while (left := deadline - time.monotonic()) > 0 and self.back["iopub"].poll(1000 * left):
            self.receive(self.back["iopub"], self.from_deno, "iopub")
        cell, reply = self.running, self.ending["shell"]
        has_failed = reply["content"]["status"] == "error"
        if has_failed and not self.has_told:
            reply["content"].update(failure := self.failure())
            self.publish("error", failure, cell)
        stops = (has_failed or self.stop_at) and cell["content"].get("stop_on_error", True)
        while stops and self.front["shell"].poll(BURST_MILLISECONDS):
            self.receive(self.front["shell"], self.from_user, "shell")
        self.session.send(self.front["shell"], reply, ident=self.senders.pop(cell["msg_id"]))
        self.session.send(self.front["iopub"], self.ending["iopub"])
        while stops and self.waiting:
            self.abort(self.waiting.popleft())
        self.running = None

    def from_deno(self, channel: str, _: list, message: dict) -> None:
        kind, content, parent = message["msg_type"], message["content"], message["parent_header"]
        is_of_cell = self.running and parent.get("msg_id") == self.running["msg_id"]
        if kind == "scr_held":
            self.is_held = content["held"]
        elif is_of_cell and (kind == "execute_reply" or content.get("execution_state") == "idle"):
            self.ending[channel] = message
            if len(self.ending) == 2:
                self.end_cell()
        elif channel == "iopub":
            if kind == "error" and self.was_terminated and not any(content["traceback"]):
                return
            # JupyterLab shows nothing but the traceback. Only its frames in files tell a reader anything.
            if kind == "error" and not any(re.match(r"\s+at .*file://", line) for line in content["traceback"]):
                content["traceback"] = [f"{content['ename']}: {content['evalue']}"]
            self.has_told |= kind == "error"
            if parent.get("session") != self.session.session:
                self.session.send(self.front[channel], message)
        elif parent.get("msg_id") in self.senders:
            look_up = self.senders.get if channel == "stdin" else self.senders.pop
            self.session.send(self.front[channel], message, ident=look_up(parent["msg_id"]))

    def receive(self, socket: zmq.Socket, handle: Callable, channel: str) -> None:
        sender, parts = self.session.feed_identities(socket.recv_multipart())
        try:
            message = self.session.deserialize(parts)
        except (ValueError, TypeError):  # It is not signed with the connection's key.
            return
        handle(channel, sender, message)

    def serve(self) -> int:
        routes = {self.back[name]: (self.from_deno, name) for name in reversed(CHANNELS)}
        routes.update({self.front[name]: (self.from_user, name) for name in CHANNELS[:3]})
        self.session.send(self.back["shell"], "execute_request", {"code": PRELUDE, "silent": True, "store_history": False})
        while self.deno.poll() is None:
            ready, _, _ = zmq.select([*routes, self.heartbeat], [], [], 0.1)
            for socket in ready:
                if socket is self.heartbeat:
                    socket.send_multipart(socket.recv_multipart())
                elif socket.poll(0):
                    self.receive(socket, *routes[socket])
            self.next_cell()
            if self.running:
                self.stop()
        return self.deno.returncode


if __name__ == "__main__":
    with open(sys.argv[2], encoding="utf-8") as file, tempfile.TemporaryDirectory() as scratch:
        status = Relay(sys.argv[1], json.load(file), scratch).serve()
    sys.exit(status)
