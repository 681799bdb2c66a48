"""Tune the encoder on the corpus, and write the weights that ship. `make model` runs this."""

from __future__ import annotations

import argparse
import json
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch.nn.functional import cross_entropy
from transformers import AutoModel

from training.augment import Augmenter
from training.dataset import digest, regressions, split
from training.markup import Example, roles_of
from training.resuming import known_lines, resume
from training.targets import Target, label_sets, target_of
from training.workspaces import workspace_for
from voice.nlu.parsers.model.encoding import MOST_WORDS, WordEncoder
from voice.nlu.parsers.model.gazetteer import FEATURES

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
WEIGHTS = Path(__file__).parents[1] / "voice/nlu/parsers/model/weights"
_BATCH, _SORTED_TOGETHER, _WARM_UP = 32, 50, 0.05
_ENCODER_RATE, _HEAD_RATE = 3e-4, 3e-3
_GENTLY = 0.2
_PADDING = -100
_SIZES = [len(names) for names in label_sets().values()]
_LEARNED, _REVIEWED = 0.25, 0.25
"""A line whose worst word has less loss than this is left out of an epoch, but for this chance."""


class Batch(NamedTuple):
    lines: list[int]
    ids: torch.Tensor
    names: torch.Tensor
    right: torch.Tensor


class Network(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # Dropout takes a third of the time on a processor, and the fresh guises of each epoch do its job.
        plain = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
        # PyTorch's fused attention is six times slower in bfloat16.
        self.encoder = AutoModel.from_pretrained(ENCODER, add_pooling_layer=False, attn_implementation="eager", **plain)
        # Frozen, so that a word that the corpus lacks stays near those that it has.
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        self.names = torch.nn.Linear(FEATURES, self.encoder.config.hidden_size, bias=False)
        torch.nn.init.zeros_(self.names.weight)
        self.heads = torch.nn.Linear(self.encoder.config.hidden_size, sum(_SIZES))

    def forward(self, ids: torch.Tensor, names: torch.Tensor, mask: torch.Tensor | None = None) -> torch.Tensor:
        words = self.encoder.embeddings.word_embeddings(ids) + self.names(names)
        scores: torch.Tensor = self.heads(self.encoder(inputs_embeds=words, attention_mask=mask).last_hidden_state)
        return scores


def batches(targets: Sequence[Target], words: WordEncoder, chance: Random) -> list[Batch]:
    numbers = [{name: at for at, name in enumerate(names)} for names in label_sets().values()]
    encoded = {
        at: words.encode(one.said, workspace_for(one, chance))
        for at, one in enumerate(targets)
        if 0 < len(one.said) <= MOST_WORDS
    }
    order = chance.sample(list(encoded), len(encoded))
    # Sentences of like length go together, which halves the padding.
    size = _BATCH * _SORTED_TOGETHER
    runs = [sorted(order[at : at + size], key=lambda one: len(encoded[one].ids)) for at in range(0, len(order), size)]
    groups = [run[at : at + _BATCH] for run in runs for at in range(0, len(run), _BATCH)]

    def batch(lines: list[int]) -> Batch:
        shape = len(lines), len(encoded[lines[-1]].ids)
        ids, names = torch.zeros(shape, dtype=torch.long), torch.zeros((*shape, FEATURES))
        right = torch.full((*shape, len(numbers)), _PADDING)
        for row, line in enumerate(lines):
            own, labels = encoded[line], targets[line].rows
            ids[row, : len(own.ids)], names[row, : len(own.ids)] = torch.tensor(own.ids), torch.tensor(own.names)
            right[row, own.firsts] = torch.tensor([[n[x] for n, x in zip(numbers, one, strict=True)] for one in labels])
        return Batch(lines, ids, names, right)

    return list(map(batch, chance.sample(groups, len(groups))))


def losses(scores: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    """For each line, piece and head."""
    heads = zip(scores.float().split(_SIZES, -1), right.unbind(-1), strict=True)
    return torch.stack([cross_entropy(own.mT, wanted, reduction="none") for own, wanted in heads], -1)


def train(
    network: Network,
    examples: Sequence[Example],
    learned: set[int],
    words: WordEncoder,
    epochs: int,
    chance: Random,
    pace: float = 1,
    verbatim: bool = False,
) -> None:
    augmenter = Augmenter(examples, chance)
    tuned = [one for name, one in network.named_parameters() if one.requires_grad and not name.startswith("heads")]
    optimizer = torch.optim.AdamW([{"params": tuned}, {"params": network.heads.parameters()}], fused=True)
    # Where the processor has bfloat16, it is twice as fast. Elsewhere it is far slower.
    quick = torch.cpu._is_avx512_bf16_supported()
    for epoch in range(epochs):
        began, seen = time.monotonic(), []
        chosen = [at for at in range(len(examples)) if at not in learned or chance.random() < _REVIEWED]
        taught = [examples[at] for at in chosen]
        made = batches(list(map(target_of, taught if verbatim else augmenter.epoch(taught))), words, chance)
        for step, (lines, ids, names, right) in enumerate(made, 1):
            done = (epoch + step / (len(made) + 1)) / epochs
            for group, rate in zip(optimizer.param_groups, (_ENCODER_RATE, _HEAD_RATE), strict=True):
                group["lr"] = pace * rate * min(done / _WARM_UP, 1 - done)
            with torch.autocast("cpu", torch.bfloat16, enabled=quick):
                loss = losses(network(ids, names, ids != 0), right)
            means = loss.sum((0, 1)) / (right[..., 0] != _PADDING).sum()
            seen.append(means.detach())
            optimizer.zero_grad()
            means.sum().backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            for line, worst in zip(lines, loss.sum(-1).amax(-1).tolist(), strict=True):
                if line < len(chosen):
                    (learned.add if worst < _LEARNED else learned.discard)(chosen[line])
        shown = [round(one, 3) for one in torch.stack(seen).mean(0).tolist()]
        print(f"Epoch {epoch + 1}: {len(chosen)} lines, {time.monotonic() - began:.0f} s, losses {shown}", flush=True)


@torch.no_grad()
def temperatures(network: Network, examples: Sequence[Example], words: WordEncoder) -> list[float]:
    """For each head, the one that makes its probabilities truest on sentences that it hasn't seen."""
    made = batches(list(map(target_of, examples)), words, Random(0))
    scored = [(network(one.ids, one.names, one.ids != 0), one.right) for one in made]
    tried = [0.8 + step / 20 for step in range(30)]
    table = [torch.stack([losses(one / heat, right).sum((0, 1)) for one, right in scored]).sum(0) for heat in tried]
    return [round(tried[at], 2) for at in torch.stack(table).argmin(0).tolist()]


def export(network: Network, file: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        full = Path(scratch, "full.onnx")
        axes = {name: {1: "pieces"} for name in ("ids", "names", "scores")}
        sample = (torch.ones((1, 9), dtype=torch.long), torch.zeros((1, 9, FEATURES)))
        torch.onnx.export(
            network,
            sample,
            full,
            input_names=["ids", "names"],
            output_names=["scores"],
            dynamic_axes=axes,
            dynamo=False,
        )
        quantize_dynamic(full, file, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--into", type=Path, default=WEIGHTS)
    parser.add_argument("--resume", type=Path, help="a folder of weights to tune further")
    options = parser.parse_args()
    torch.manual_seed(options.seed)
    (examples, aside), taught = split(), digest()
    options.into.mkdir(exist_ok=True)
    tokenizer = options.into / "tokenizer.json"
    tokenizer.write_bytes(Path(hf_hub_download(ENCODER, tokenizer.name)).read_bytes())
    network, words = Network(), WordEncoder(tokenizer)
    chance, learned = Random(options.seed), set[int]()
    if options.resume:
        resume(network, options.resume)
        learned = known_lines(options.resume, examples, chance) if options.epochs else learned
    train(network, examples, learned, words, options.epochs, chance)
    # A last, gentle pass over what the tests and the manual depend on, among other lines so that none is forgotten.
    promised = regressions()
    mixed = [*promised, *chance.sample(examples, 2 * len(promised))]
    train(network, mixed, set(), words, 8, chance, _GENTLY, verbatim=True)
    network.eval()
    export(network, options.into / "tagger.onnx")
    rows = ((word, row) for one in map(target_of, examples) for word, row in zip(one.said.words, one.rows, strict=True))
    described = {
        "corpus": taught,
        "heads": label_sets(),
        "temperatures": temperatures(network, aside, words),
        "roles": {act: sorted(roles_of(act)) for act in label_sets()["act"]},
        "wording": sorted({word for word, row in rows if not row[-1] and roles_of(row[2]) and row[2] != "chat"}),
    }
    (options.into / "labels.json").write_text(json.dumps(described, indent=0, ensure_ascii=False), encoding="utf-8")


if __name__ == "__main__":
    main()
