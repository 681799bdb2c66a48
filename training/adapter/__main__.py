"""Record the clips, train on them, and write the adapter that ships."""

from __future__ import annotations

import argparse
import pickle
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from multiprocessing import get_context
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from training.adapter.network import Network
from training.adapter.prompts import Prompter
from training.adapter.recording import Clip, record
from voice.speech.models import ADAPTED, ADAPTER

_BATCH, _SORTED_TOGETHER, _RATE, _WARM_UP, _REPORTS = 16, 600, 1e-3, 0.04, 100
_UNSCORED = -100
_OPENING = ("<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>")
# Where the processor has bfloat16, it is twice as fast. Elsewhere it is far slower.
_QUICK = torch.cpu._is_avx512_bf16_supported()


class Lesson(NamedTuple):
    clip: Clip
    prompt: list[int]
    text: list[int]


def batches(clips: Sequence[Clip], prompter: Prompter, chance: Random) -> list[list[Lesson]]:
    tokenizer = Tokenizer.from_file(hf_hub_download(ADAPTED, "tokenizer.json"))

    def ids(text: str) -> list[int]:
        return list(tokenizer.encode(text, add_special_tokens=False).ids)

    def lesson(clip: Clip) -> Lesson:
        prompt, text = prompter.lesson(clip.line)
        opening = (f"<|startofprev|> {prompt}" if prompt else "") + "".join(_OPENING)
        return Lesson(clip, ids(opening), ids(f" {text}<|endoftext|>"))

    lessons = sorted(map(lesson, chance.sample(clips, len(clips))), key=lambda one: len(one.clip.states))
    made = []
    for _, group in groupby(lessons, lambda one: len(one.clip.states)):
        alike = list(group)
        # Those of like length go together, which halves the padding.
        for start in range(0, len(alike), _SORTED_TOGETHER):
            run = sorted(alike[start : start + _SORTED_TOGETHER], key=lambda one: len(one.prompt) + len(one.text))
            made += [run[at : at + _BATCH] for at in range(0, len(run), _BATCH)]
    return chance.sample(made, len(made))


def loss_of(network: Network, batch: Sequence[Lesson]) -> torch.Tensor:
    """For each line, on average."""
    ids = pad_sequence([torch.tensor(one.prompt + one.text[:-1]) for one in batch], True)
    wanted = [torch.tensor([_UNSCORED] * (len(one.prompt) - 1) + one.text) for one in batch]
    right = pad_sequence(wanted, True, _UNSCORED)
    states = torch.from_numpy(np.stack([one.clip.states for one in batch])).to(network.kind)
    with torch.autocast("cpu", torch.bfloat16, enabled=_QUICK):
        scores = network(states, ids, right != _UNSCORED)
    return cross_entropy(scores, right[right != _UNSCORED], reduction="sum") / len(batch)


def train(network: Network, clips: Sequence[Clip], aside: Sequence[Clip], epochs: int, rate: float) -> None:
    chance = Random(rate)
    prompter, tuned = Prompter(chance), [one for one in network.parameters() if one.requires_grad]
    optimizer, trials = torch.optim.AdamW(tuned, weight_decay=0.05, fused=True), batches(aside, prompter, chance)
    made = [batch for _ in range(epochs) for batch in batches(clips, prompter, chance)]
    began = time.monotonic()
    for step, batch in enumerate(made):
        done = (step + 1) / (len(made) + 1)
        optimizer.param_groups[0]["lr"] = rate * min(done / _WARM_UP, 1 - done)
        optimizer.zero_grad()
        loss_of(network, batch).backward()
        torch.nn.utils.clip_grad_norm_(tuned, 1.0)
        optimizer.step()
        if step % _REPORTS == 0 or step == len(made) - 1:
            with torch.no_grad():
                loss = sum(float(loss_of(network, one)) * len(one) for one in trials) / len(aside)
            print(f"Step {step} of {len(made)}: {time.monotonic() - began:.0f} s, {loss:.2f} nats a line", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reels", type=int, default=62, help="of about 250 clips each")
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--keep", type=Path, help="a folder in which recorded reels are kept, and found again")
    parser.add_argument("--resume", type=Path, help="an adapter to tune further, at half the pace")
    parser.add_argument("--into", type=Path, default=ADAPTER)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        seeds = range(options.reels)
        files = pool.map(record, [Path(options.keep or scratch, f"{seed}.pickle") for seed in seeds], seeds)
        aside, *reels = (pickle.loads(file.read_bytes()) for file in files)
    torch.manual_seed(1)
    network = Network(ADAPTED, torch.bfloat16 if _QUICK else torch.float32)
    if options.resume:
        network.resume(load_file(options.resume))
    clips = [clip for reel in reels for clip in reel]
    train(network, clips, aside, options.epochs, _RATE / 2 if options.resume else _RATE)
    save_file(network.adapter(), options.into)


if __name__ == "__main__":
    main()
