"""Plays a user at the kernel `deno`. Each step of the JSON on standard input sends its cells at once, and presses
Stop when an output matches `stopAt`. It prints each cell's status and outputs."""

import json
import re
import sys
from queue import Empty

from jupyter_client.manager import start_new_kernel

manager, client = start_new_kernel(kernel_name="deno", startup_timeout=120)
report = []
try:
    for step in json.load(sys.stdin):
        cells = {client.execute(code): {"outputs": []} for code in step["cells"]}
        busy, stop_at = set(cells), step.get("stopAt")
        while busy:
            message = client.get_iopub_msg(timeout=step.get("timeout", 120))
            parent, content = message["parent_header"].get("msg_id"), message["content"]
            if content.get("execution_state") == "idle":
                busy.discard(parent)
            elif parent in cells and message["msg_type"] not in ("status", "execute_input"):
                cells[parent]["outputs"].append({"type": message["msg_type"], **content})
                if stop_at and re.search(stop_at, json.dumps(content)):
                    stop_at = manager.interrupt_kernel()
        while any("status" not in cell for cell in cells.values()):
            reply = client.get_shell_msg(timeout=60)
            cells.get(reply["parent_header"]["msg_id"], {})["status"] = reply["content"]["status"]
        report.append(list(cells.values()))
except Empty:
    report.append("no answer")
finally:
    manager.shutdown_kernel(now=report[-1:] == ["no answer"])
json.dump(report, sys.stdout)
