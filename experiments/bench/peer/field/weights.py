"""The kit's weights, or its mask, as the state of the field peer's modules."""
import torch


def linear(w, ours, theirs):
    return {f"{theirs}.weight": w[f"{ours}.weight"].T, f"{theirs}.bias": w[f"{ours}.bias"]}


def recurrent_state(w, layers):
    state = {"embedding.weight": torch.cat([w["encoder.word"], w["encoder.quantity"]])}
    for layer in range(layers):
        for direction, suffix in [("forward", ""), ("backward", "_reverse")]:
            for ours, theirs in [("input", "ih"), ("state", "hh")]:
                name = f"encoder.layer{layer}.{direction}.{ours}"
                state[f"gru.weight_{theirs}_l{layer}{suffix}"] = w[f"{name}.weight"].T
                state[f"gru.bias_{theirs}_l{layer}{suffix}"] = w[f"{name}.bias"]
    return state


def bert_state(w, layers):
    def norm(ours, theirs):
        return {f"{theirs}.LayerNorm.weight": w[f"{ours}.gain"], f"{theirs}.LayerNorm.bias": w[f"{ours}.bias"]}

    state = {
        "embeddings.word_embeddings.weight": torch.cat([w["encoder.word"], w["encoder.quantity"]]),
        "embeddings.position_embeddings.weight": w["encoder.position"],
        "embeddings.token_type_embeddings.weight": w["encoder.type"],
        **norm("encoder.norm", "embeddings"),
    }
    for layer in range(layers):
        ours, theirs = f"encoder.layer{layer}", f"encoder.layer.{layer}"
        for kind, whole in [("weight", w[f"{ours}.qkv.weight"].T), ("bias", w[f"{ours}.qkv.bias"])]:
            for name, part in zip(["query", "key", "value"], whole.chunk(3)):
                state[f"{theirs}.attention.self.{name}.{kind}"] = part
        state |= linear(w, f"{ours}.out", f"{theirs}.attention.output.dense")
        state |= norm(f"{ours}.attentionNorm", f"{theirs}.attention.output")
        state |= linear(w, f"{ours}.up", f"{theirs}.intermediate.dense")
        state |= linear(w, f"{ours}.down", f"{theirs}.output.dense")
        state |= norm(f"{ours}.outputNorm", f"{theirs}.output")
    return state


def solver_state(w, model):
    def within(module, state):
        return {f"{module}.{name}": value for name, value in state.items()}

    layers = model["encoder"]["layers"]
    if model["encoder"]["modelType"] == "recurrent":
        state = within("encoder", recurrent_state(w, layers))
    else:
        state = within("encoder.bert", bert_state(w, layers)) | linear(w, "encoder.projection", "encoder.projection")
    state["operator.weight"] = w["decoder.operator"]
    state["constant.weight"] = w.get("decoder.constant", w["decoder.attention.v"].T[:0])
    for name in ["goalLeft", "goalRight", "childLeft", "childRight", "merge", "operators"]:
        state |= linear(w, f"decoder.{name}", name)
    for name in ["attention", "operands"]:
        state[f"{name}.W.weight"] = torch.cat([w[f"decoder.{name}.query.weight"], w[f"decoder.{name}.key.weight"]]).T
        state[f"{name}.W.bias"] = w[f"decoder.{name}.key.bias"]
        state[f"{name}.v.weight"] = w[f"decoder.{name}.v"].T
    return state
