"""PyTorch's worker: `worker.py tuned|field FILE`. ../workload.ts describes the file and the replies."""
import importlib
import json
import os
import sys
import time

import torch


def product(workload, device):
    x = torch.randn(workload["size"], workload["size"], device=device)

    def multiply(_):
        x @ x
        return f"PyTorch {torch.__version__}"

    return multiply


def device_for(precision):
    if precision is None:
        return torch.device("cpu")
    torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = precision == "tf32"
    return torch.device("cuda")


def main(peer, path):
    torch.set_num_threads(int(os.environ["SCR_THREADS"]))
    torch.manual_seed(1)
    with open(path, encoding="utf-8") as file:
        workload = json.load(file)
    device, kind = device_for(workload["cardPrecision"]), workload["kind"]
    prepare = product if kind == "product" else getattr(importlib.import_module(f"{peer}.rounds"), kind)
    do_round = prepare(workload, device)
    wait = torch.cuda.synchronize if device.type == "cuda" else lambda: None
    for line in sys.stdin:
        wait()
        start = time.perf_counter()
        result = do_round(int(line))
        wait()
        reply = {"seconds": time.perf_counter() - start, "result": result}
        if device.type == "cuda":
            reply["peakCardBytes"] = torch.cuda.max_memory_reserved()
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
