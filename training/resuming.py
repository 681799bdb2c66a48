"""Load exported weights back into the network, to tune them further."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import onnx
import torch
from onnx.numpy_helper import to_array

from training.markup import Example
from training.targets import label_sets, target_of
from training.workspaces import workspace_for
from voice.nlu.parsers.model.tagger import Tagger

_SURE = 0.9


def resume(network: torch.nn.Module, folder: Path) -> None:
    """The frozen word embeddings stay as they are, and so do the rows of labels that are new."""
    graph = onnx.load(folder / "tagger.onnx").graph
    stored = {one.name: torch.tensor(to_array(one)).float() for one in graph.initializer}

    def widened(name: str) -> torch.Tensor:
        return (stored[f"{name}_quantized"] - stored[f"{name}_zero_point"]) * stored[f"{name}_scale"]

    stems = [name.removesuffix("_quantized") for name in stored if name.endswith("_embeddings.weight_quantized")]
    stored |= {name: widened(name) for name in stems if "word_" not in name}
    # The exporter keeps a matrix's name only in that of the node which uses it.
    for node in (one for one in graph.node if one.op_type == "MatMulInteger"):
        stored[f"{'.'.join(node.name.split('/')[1:-1])}.weight"] = widened(node.input[1].removesuffix("_quantized")).T
    described = json.loads((folder / "labels.json").read_bytes())["heads"]
    old, new = ([(head, one) for head, names in sets.items() for one in names] for sets in (described, label_sets()))
    kept = [label for label in new if label in old]
    for name, weights in network.state_dict().items():
        if name.startswith("heads."):
            weights[list(map(new.index, kept))] = stored[name][list(map(old.index, kept))]
        elif name in stored:
            weights.copy_(stored[name])


def known_lines(folder: Path, examples: Sequence[Example], chance: Random) -> set[int]:
    """Those that the weights already have right, and are sure of."""
    tagger = Tagger(folder)
    return {
        at
        for at, target in enumerate(map(target_of, examples))
        for best in tagger.taggings(target.said, workspace_for(target, chance))[:1]
        if best.chance > _SURE and [replace(one, confidence=1) for one in best.clauses] == target.clauses
    }
