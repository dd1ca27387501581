"""Writes one table of tensors with torch.save and with safetensors, and its values as JSON.

    pip install torch safetensors
    python generate.py
"""
import json
import os
from collections import OrderedDict
from pathlib import Path

import torch
from safetensors.torch import save_file

os.chdir(Path(__file__).parent)
torch.manual_seed(1)
block = torch.randn(2, 3, 4)
tensors = OrderedDict(
    block=block,
    tied=block,
    permuted=block.permute(2, 0, 1),
    sliced=block[1, ::2, 1:],
    parameter=torch.nn.Parameter(torch.randn(3)),
    half=torch.tensor([1.5, -0.1, 6e-8, 65504]).half(),
    bfloat=torch.tensor([1.5, -0.1, 1e30]).bfloat16(),
    double=torch.randn(2).double(),
    positions=torch.arange(-2, 3).expand(1, 5),
    flags=torch.tensor([True, False]),
    scalar=torch.tensor(2.5),
    empty=torch.zeros(0, 3),
)
torch.save(tensors, "zip.bin")
torch.save(tensors, "protocol4.bin", pickle_protocol=4)
torch.save(tensors, "legacy.bin", _use_new_zipfile_serialization=False)
save_file({name: t.detach().contiguous().clone() for name, t in tensors.items()}, "same.safetensors", {"note": "é"})
expected = {name: {"shape": t.shape, "values": t.float().flatten().tolist()} for name, t in tensors.items()}
Path("expected.json").write_text(json.dumps(expected) + "\n")


class Call:
    def __reduce__(self):
        return print, ("Python would print this on loading the file.",)


torch.save({"block": block, "other": Call()}, "call.bin")
torch.save({"broadcast": torch.zeros(1).expand(2**29)}, "broadcast.bin")
torch.save([block], "list.bin")
