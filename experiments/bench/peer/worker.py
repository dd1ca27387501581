"""PyTorch's worker: `worker.py tuned|field PRODUCTS FILE`. ../workload.ts describes the file and the replies."""
import importlib
import json
import os
import sys
import time

# oneDNN and PyTorch's wrapper of it keep only 1,024 kernels by default, which is fewer than a run has shapes.
os.environ["ONEDNN_PRIMITIVE_CACHE_CAPACITY"] = os.environ["LRU_CACHE_CAPACITY"] = "65536"

import torch

from tuned import products


def device_for(precision):
    if precision is None:
        return torch.device("cpu")
    torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = precision == "tf32"
    return torch.device("cuda")


def main(peer, way, path):
    products.use(way)
    torch.set_num_threads(int(os.environ["SCR_THREADS"]))
    torch.manual_seed(1)
    with open(path, encoding="utf-8") as file:
        workload = json.load(file)
    device, kind = device_for(workload["cardPrecision"]), workload["kind"]
    do_round = getattr(importlib.import_module(f"{peer}.rounds"), kind)(workload, device)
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
