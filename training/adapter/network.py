"""Whisper's decoder, with a low-rank change (LoRA) to its matrices. What reads the encoder's states stays as it is."""

from __future__ import annotations

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import WhisperModel

_RANK = 32
_STRENGTH = 0.7
"""The share of the change that ships. At full strength, people's talk on other subjects is heard worse than before."""
_ADAPTED = (
    *(f"self_attn.{part}_proj" for part in ("q", "k", "v", "out")),
    *(f"encoder_attn.{part}_proj" for part in ("q", "out")),
    "fc1",
    "fc2",
)


class LowRank(torch.nn.Module):
    def __init__(self, frozen: torch.nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = torch.nn.Linear(frozen.in_features, _RANK, bias=False)
        self.up = torch.nn.Linear(_RANK, frozen.out_features, bias=False)
        torch.nn.init.zeros_(self.up.weight)

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        changed: torch.Tensor = self.frozen(states) + self.up(self.down(states))
        return changed


class Network(torch.nn.Module):
    def __init__(self, model: str, kind: torch.dtype) -> None:
        super().__init__()
        # PyTorch's fused attention is slower in bfloat16.
        self.decoder = WhisperModel.from_pretrained(model, attn_implementation="eager").decoder
        self.decoder.requires_grad_(False).eval()
        for module in self.decoder.modules():
            if isinstance(module, torch.nn.Linear):
                module.to(kind)
        self.kind, self._words = kind, self.decoder.embed_tokens.weight.to(kind)
        for layer in self.decoder.layers:
            for name in _ADAPTED:
                layer.set_submodule(name, LowRank(layer.get_submodule(name)))

    def forward(self, states: torch.Tensor, ids: torch.Tensor, scored: torch.Tensor) -> torch.Tensor:
        """The next token's scores, only at the `scored` places."""
        hidden = self.decoder(input_ids=ids, encoder_hidden_states=states, use_cache=False).last_hidden_state
        return torch.nn.functional.linear(hidden[scored], self._words).float()

    def adapter(self) -> dict[str, NDArray[np.float16]]:
        """By the checkpoint's names, as voice/speech/conversion.py reads it."""
        return {name: (one.detach() * _STRENGTH**0.5).half().numpy() for name, one in self._tuned().items()}

    def resume(self, adapter: dict[str, NDArray[np.float16]]) -> None:
        for name, one in self._tuned().items():
            one.data = torch.from_numpy(adapter[name]).float() / _STRENGTH**0.5

    def _tuned(self) -> dict[str, torch.nn.Parameter]:
        return {name.removesuffix(".weight"): one for name, one in self.named_parameters() if one.requires_grad}
