"""Writes four small encoders with random weights, and what transformers makes of our sentences with them.

    pip install torch transformers sentencepiece protobuf
    python generate.py          # bert/, roberta/, xlm-roberta/ and small.json
    python generate.py distilbert    # distilbert/ and distilbert.json, with the vocabulary of bert/
    python generate.py hub      # hub.json, from the three real encoders
    python generate.py random FOLDER OUT    # any config and vocabulary with random weights, for SCR_TEST_ENCODER=OUT
"""
import io
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

import torch
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers
from transformers import AddedToken, AutoConfig, AutoModel, AutoModelForMaskedLM, AutoTokenizer

HERE = Path(__file__).parent
PROBLEMS = [
    "Noor planted 12 rows of tulips, 8 to a row. How many didn't bloom if 25% wilted?",
    "3 ferries carry 240 people;  each ticket costs $4.50",
    "图书角原有48本书，借走了25%，又添了6本，现在有多少本？",
    "一根彩带长3.6米，平均剪成4段（每段一样长），每段长多少米？",
]
AWKWARD = [
    "",
    "7",
    "Café ΟΔΟΣ İzmir naïve e\u0301 ﬁve ＡＢ… ½ m² ～ 2",
    "tab\there\nline\u00a0hard\u3000wide\u200bthin\ufeffmark\x85next\x00nul \x85 5 \ufeff9",
    "😀 3 👨‍👩‍👧 𠀀𠀀字 𝐱 हिन्दी ｶﾞ constructor __proto__",
    "a [SEP] b <s> c\ufeff <mask> d",
]
NUMBER = r"[0-9]+(?:\.[0-9]+)?%?"
SPECIAL = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]


def expect(name):
    """Ids with an added token (-1) for each number, and a sample of the last layer's states for the plain texts."""
    model = AutoModel.from_pretrained(name, dtype=torch.float32).eval()
    tokenizer = AutoTokenizer.from_pretrained(name)
    states = []
    for text in PROBLEMS:
        ids = tokenizer(text)["input_ids"]
        with torch.no_grad():
            flat = model(torch.tensor([ids])).last_hidden_state.flatten()
        stride = len(flat) // 150 | 1
        states.append({"text": text, "ids": ids, "stride": stride, "values": [round(x, 6) for x in flat[::stride].tolist()]})
    tokenizer.add_tokens([AddedToken("[NUM]", lstrip=True, normalized=False, special=True)])
    added = tokenizer.convert_tokens_to_ids("[NUM]")
    tokens = [
        {"text": text, "ids": [-1 if i == added else i for i in tokenizer(re.sub(NUMBER, "[NUM]", text))["input_ids"]]}
        for text in PROBLEMS + AWKWARD
    ]
    return {"tokens": tokens, "states": states}


def small_model(model_type, vocabulary, **settings):
    config = AutoConfig.for_model(
        model_type, vocab_size=vocabulary, hidden_size=12, num_hidden_layers=2, num_attention_heads=3,
        intermediate_size=20, max_position_embeddings=100, **settings,
    )
    model = AutoModelForMaskedLM.from_config(config)
    for name, weight in model.named_parameters():
        weight.data.normal_(float("LayerNorm.weight" in name), 0.3)
    config.save_pretrained(HERE / model_type)
    return model, HERE / model_type


def write_bert():
    """As the oldest repositories are: vocab.txt, the legacy layout, gamma and beta."""
    normalizer, splitter = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    words = {word for text in PROBLEMS + AWKWARD[2:] for word, _ in splitter.pre_tokenize_str(normalizer.normalize_str(text))}
    pieces = {word[:4] for word in words if word != "彩"} | {"##" + letter for word in words for letter in word[4:]}
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(pieces)]
    model, folder = small_model("bert", len(vocabulary))
    (folder / "vocab.txt").write_text("\n".join(vocabulary) + "\n")
    older = {k.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta"): v for k, v in model.state_dict().items()}
    torch.save(older, folder / "pytorch_model.bin")


def write_roberta():
    """Byte-level BPE learnt from English alone, with safetensors."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    trainer = trainers.BpeTrainer(special_tokens=SPECIAL, initial_alphabet=pre_tokenizers.ByteLevel.alphabet(), show_progress=False)
    tokenizer.train_from_iterator(PROBLEMS[:2], trainer)
    tokenizer.add_special_tokens([AddedToken("<mask>", lstrip=True)])
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0), add_prefix_space=False)
    model, folder = small_model("roberta", tokenizer.get_vocab_size(), type_vocab_size=1, layer_norm_eps=1e-5)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    model.save_pretrained(folder)


def write_xlm_roberta():
    """A unigram model with a small table of replacements, and the zip layout in half precision."""
    import sentencepiece
    from sentencepiece.sentencepiece_model_pb2 import ModelProto

    with tempfile.NamedTemporaryFile("w") as rules:
        rules.write("FB01\t66 69\nFF21\t41\nFF0C\t2C\n65 301\tE9\n200B\t20\nFEFF\t20\n1D431\t78\n2026\t2E 2E 2E\n")
        rules.flush()
        trained = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(PROBLEMS * 3 + ["😀 five Café"]), model_writer=trained, normalization_rule_tsv=rules.name,
            vocab_size=160, hard_vocab_limit=False, character_coverage=1, minloglevel=2,
        )
    proto = ModelProto.FromString(trained.getvalue())
    pieces = [(token, 0.0) for token in SPECIAL] + [(piece.piece, piece.score) for piece in proto.pieces[3:]]
    tokenizer = Tokenizer(models.Unigram(pieces, unk_id=3))
    tokenizer.add_special_tokens(SPECIAL)
    tokenizer.normalizer = normalizers.Precompiled(proto.normalizer_spec.precompiled_charsmap)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()])
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)])
    model, folder = small_model("xlm-roberta", len(pieces), type_vocab_size=1, layer_norm_eps=1e-5)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    torch.save(model.roberta.half().state_dict(), folder / "pytorch_model.bin")


def write_distilbert():
    """Its own names for sizes and layers, and no token types."""
    vocabulary = (HERE / "bert" / "vocab.txt").read_text().count("\n")
    config = AutoConfig.for_model(
        "distilbert", vocab_size=vocabulary, dim=12, n_layers=2, n_heads=3, hidden_dim=20, max_position_embeddings=100,
    )
    model = AutoModelForMaskedLM.from_config(config)
    for name, weight in model.named_parameters():
        weight.data.normal_(float(name.lower().endswith("norm.weight")), 0.3)
    model.save_pretrained(HERE / "distilbert")
    shutil.copyfile(HERE / "bert" / "vocab.txt", HERE / "distilbert" / "vocab.txt")


def write(path, encoders):
    path.write_text(json.dumps({name: expect(source) for name, source in encoders.items()}) + "\n")


torch.manual_seed(1)
match sys.argv[1:]:
    case []:
        write_bert(), write_roberta(), write_xlm_roberta()
        write(HERE / "small.json", {name: HERE / name for name in ["bert", "roberta", "xlm-roberta"]})
        # Only now, since transformers itself no longer reads the legacy layout.
        legacy = HERE / "bert" / "pytorch_model.bin"
        torch.save(torch.load(legacy), legacy, _use_new_zipfile_serialization=False)
    case ["distilbert"]:
        write_distilbert()
        write(HERE / "distilbert.json", {"distilbert": HERE / "distilbert"})
    case ["hub"]:
        names = ["FacebookAI/roberta-base", "google-bert/bert-base-multilingual-cased", "FacebookAI/xlm-roberta-base"]
        write(HERE / "hub.json", {name: name for name in names})
    case ["random", folder, out]:
        shutil.copytree(folder, out, copy_function=shutil.copyfile)
        Path(out).chmod(0o755)
        torch.save(AutoModelForMaskedLM.from_config(AutoConfig.from_pretrained(out)).state_dict(), Path(out, "pytorch_model.bin"))
        write(Path(out, "expected.json"), {out: out})
    case _:
        sys.exit(__doc__)
