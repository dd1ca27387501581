"""Loads the source network of one of the kit's checkpoints, with a recurrent encoder, into a Solver."""
import torch
from safetensors import safe_open


def load(solver, path):
    with safe_open(path, "pt") as file:
        w = {name.removeprefix("source/"): file.get_tensor(name) for name in file.keys() if name.startswith("source/")}
    state = {
        "encoder.embedding.weight": torch.cat([w["encoder.word"], w["encoder.quantity"]]),
        "operator.weight": w["decoder.operator"],
        "constant.weight": w.get("decoder.constant", solver.constant.weight),
    }
    for layer in range(solver.encoder.gru.num_layers):
        for direction, suffix in [("forward", ""), ("backward", "_reverse")]:
            for ours, theirs in [("input", "ih"), ("state", "hh")]:
                name = f"encoder.layer{layer}.{direction}.{ours}"
                state[f"encoder.gru.weight_{theirs}_l{layer}{suffix}"] = w[f"{name}.weight"].T
                state[f"encoder.gru.bias_{theirs}_l{layer}{suffix}"] = w[f"{name}.bias"]
    for name in ["goalLeft", "goalRight", "childLeft", "childRight", "merge", "operators"]:
        state[f"{name}.weight"], state[f"{name}.bias"] = w[f"decoder.{name}.weight"].T, w[f"decoder.{name}.bias"]
    for name in ["attention", "operands"]:
        state[f"{name}.W.weight"] = torch.cat([w[f"decoder.{name}.query.weight"], w[f"decoder.{name}.key.weight"]]).T
        state[f"{name}.W.bias"], state[f"{name}.v.weight"] = w[f"decoder.{name}.key.bias"], w[f"decoder.{name}.v"].T
    solver.load_state_dict(state)
