"""The two encoders as PyTorch users write them: padded batches, PyTorch's GRU, and transformers' BERT with SDPA."""
import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

# Each quantity's token is one of this many, added after the vocabulary's.
QUANTITY_ROWS = {"rank": 32, "position": 32, "none": 1}


class Recurrent(nn.Module):
    def __init__(self, model, dropout):
        super().__init__()
        shape = model["encoder"]
        self.embedding = nn.Embedding(shape["vocabulary"] + QUANTITY_ROWS[model["quantityEmbedding"]], shape["width"])
        self.dropout = nn.Dropout(dropout)
        self.gru = nn.GRU(shape["width"], model["hiddenSize"], shape["layers"], batch_first=True, bidirectional=True,
                          dropout=dropout if shape["layers"] > 1 else 0)

    def forward(self, tokens, lengths):
        x = pack_padded_sequence(self.dropout(self.embedding(tokens)), lengths, batch_first=True, enforce_sorted=False)
        states, last = self.gru(x)
        ahead, back = pad_packed_sequence(states, batch_first=True)[0].chunk(2, dim=2)
        return ahead + back, last[-2] + last[-1]


def bert(model, dropout):
    from transformers import AutoModel, BertConfig

    shape = model["encoder"]
    config = BertConfig(
        vocab_size=shape["vocabulary"] + QUANTITY_ROWS[model["quantityEmbedding"]], hidden_size=shape["width"],
        num_hidden_layers=shape["layers"], num_attention_heads=shape["heads"], intermediate_size=shape["feedForward"],
        max_position_embeddings=shape["positions"], hidden_dropout_prob=dropout, attention_probs_dropout_prob=dropout,
        type_vocab_size=shape["types"], layer_norm_eps=shape["epsilon"], pad_token_id=None,
    )
    return AutoModel.from_config(config, add_pooling_layer=False, attn_implementation="sdpa")


class Transformer(nn.Module):
    def __init__(self, model, dropout):
        super().__init__()
        self.bert = bert(model, dropout)
        self.projection = nn.Linear(model["encoder"]["width"], model["hiddenSize"])

    def forward(self, tokens, lengths):
        real = (torch.arange(tokens.shape[1]) < lengths[:, None]).to(tokens.device)
        h = self.projection(self.bert(tokens, attention_mask=real).last_hidden_state.relu())
        return h, h[:, 0]
