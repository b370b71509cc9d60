"""`c3po train --base`: fine-tunes a model with transformers' Trainer, which `torchrun` can spread."""

import json
import random
import shutil
import time
import warnings
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from rich.console import Console
from torch import Tensor, distributed

from c3po.errors import C3POError
from c3po.files import write_atomically
from c3po.systems.decoding import padded
from c3po.systems.hub import open_pretrained, transformers
from c3po.systems.masking import NUMBERED
from c3po.systems.pretrained import PretrainedGenerator
from c3po.systems.text import SPACE
from c3po.training.checkpoint import CHECKPOINTS, Run
from c3po.training.plain import Plain, development_lines, fit_masking, in_batches, training_lines
from c3po.training.precision import has_bfloat16

_EXAMPLES = """\
// let rows, cols be integers
int rows, cols;
// read rows and cols
cin >> rows >> cols;
// for k = 0 to rows exclusive
for (int k = 0; k < rows; k++)
// if cell[k] is greater than top
if (cell[k] > top)
// append top to marks
marks.push_back(top);
// increase seen by 2
seen += 2;
// print "done"
cout << "done" << endl;
"""
_SYMBOLS = r"""{ } [ ] ( ) < > << >> <= >= <<= >>= -> ^ ^= ~ | || |= & && &= % %= # ;
\ \n \t \0 \\ \" \' " ' ` @"""
_BATCH = 32  # lines, on each device
_T5_RATE, _RATE = 0.001, 0.0001  # T5's weights are far larger than other models'
_WARM_UP_STEPS = 20
_RUN = "run.json"

_Batch = list[dict[str, list[int]]]


def train_pretrained(
    data: Path,
    out: Path,
    base: str,
    recipe: str,
    minutes: float,
    seed: int,
    resume: bool,
    device: str,
    rate: float | None = None,
) -> bool:
    """Whether this process wrote the model. Under `torchrun`, only the first does."""
    torch.manual_seed(seed)
    try:
        network, tokenizer = open_pretrained(base)
    except (OSError, ValueError) as error:
        # The library's own message guesses at a cause, and the real one is behind it.
        causes = (str(each).partition("\n")[0] for each in (error, error.__cause__) if each)
        raise C3POError(f"{base}: cannot open this model: {' Cause: '.join(causes)}") from error
    record = {"recipe": recipe, "base": base}
    if recipe == "few-shot":
        if network.config.is_encoder_decoder:
            raise C3POError(f"{base}: only a decoder-only model can work from a few examples")
        PretrainedGenerator(network, tokenizer, None, False, _EXAMPLES, record).save(out)
        return True

    lines = training_lines(data)
    masking = fit_masking(lines, True, seed) if recipe == "masked" else None
    is_spaced = _extend(network, tokenizer, is_masked=masking is not None)
    generator = PretrainedGenerator(network, tokenizer, masking, is_spaced, "", record)
    folder = out / CHECKPOINTS
    if resume and not (folder / _RUN).exists():
        raise C3POError(f"{out}: no checkpoint to resume from")
    clock = _Clock(Run(**json.loads((folder / _RUN).read_bytes())) if resume else Run(seed), minutes, out)
    arguments = transformers.TrainingArguments(
        str(folder),
        per_device_train_batch_size=1,  # an item is a whole batch, of lines of one length
        per_device_eval_batch_size=1,
        max_steps=2**31,
        save_strategy="no",  # the clock decides
        logging_strategy="no",
        save_total_limit=2,
        use_cpu=device == "cpu",
        bf16=has_bfloat16(torch.device(device)),
        seed=seed,
        report_to="none",
        disable_tqdm=True,
        dataloader_pin_memory=False,
        remove_unused_columns=False,
        prediction_loss_only=True,
        label_names=["labels"],
    )
    rate = rate or (_T5_RATE if network.config.model_type == "t5" else _RATE)
    optimiser = torch.optim.AdamW(network.to(arguments.device).parameters(), rate, fused=True)
    held_out = _batches(generator, development_lines(data), seed)
    clock.evaluates = bool(held_out)
    batches = _batches(generator, lines, seed)
    trainer = transformers.Trainer(
        network,
        arguments,
        data_collator=lambda items: _collated([line for item in items for line in item], generator.pad),
        train_dataset=batches,
        eval_dataset=held_out,
        callbacks=[clock],
        optimizers=(optimiser, torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: clock.rate(step))),
    )
    trainer.remove_callback(transformers.PrinterCallback)
    warnings.filterwarnings("ignore", "Version v4", FutureWarning)  # about models that were trained years ago
    trainer.train(str(folder / f"checkpoint-{clock.run.steps}") if resume else None)
    if not trainer.is_world_process_zero():
        return False
    clock.run.lines = clock.run.steps * arguments.world_size * sum(map(len, batches)) // len(batches)
    generator.training = record | clock.run.record(device)
    generator.save(out)
    shutil.rmtree(folder)
    return True


class _Clock(transformers.TrainerCallback):
    """Ends the run when its time is up, lowers the learning rate on the way, and saves now and then."""

    def __init__(self, run: Run, minutes: float, out: Path) -> None:
        self.run, self.evaluates, self._minutes, self._out = run, False, minutes, out
        self._started = self._due = 0.0

    def rate(self, step: int) -> float:
        return max(
            0, min((step + 1) / _WARM_UP_STEPS, 1.5 * (1 - self.run.seconds / (60 * self._minutes)), 1)
        )

    def on_step_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._started = time.monotonic()

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        taken = torch.tensor(time.monotonic() - self._started, device=args.device)
        if distributed.is_initialized():
            distributed.broadcast(taken, 0)  # all must stop at one step
        self.run.seconds += float(taken)
        self.run.steps = state.global_step
        if self.run.seconds >= self._due:
            self._due = self.run.next_save(self._minutes)
            control.should_log = control.should_save = True
            control.should_evaluate = self.evaluates
        control.should_training_stop = self.run.seconds >= 60 * self._minutes

    def on_log(self, args: Any, state: Any, control: Any, **given: Any) -> None:
        names = {"loss": "training", "eval_loss": "SPoC dev"}
        self.run.note({names[key]: float(value) for key, value in given["logs"].items() if key in names})

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.is_world_process_zero:
            write_atomically(self._out / CHECKPOINTS / _RUN, json.dumps(asdict(self.run)).encode())
            self.run.plot(self._out)
            losses = ", ".join(f"{name} {points[-1][1]:.3f}" for name, points in self.run.losses.items())
            Console(stderr=True).print(f"{self.run.seconds / 60:.1f} min; loss: {losses}")


def _extend(network: Any, tokenizer: Any, is_masked: bool) -> bool:
    """Adds the masks, and the C++ that the tokeniser would lose. Returns whether it added anything."""
    lost = [
        symbol
        for symbol in _SYMBOLS.split()
        if tokenizer.decode(tokenizer(symbol, add_special_tokens=False).input_ids).strip() != symbol
    ]
    if not (lost or is_masked):
        return False
    first = len(tokenizer)
    tokenizer.add_tokens([*lost, SPACE, *NUMBERED * is_masked])
    is_joined = isinstance(network, transformers.EncoderDecoderModel)
    for part in (network.encoder, network.decoder) if is_joined else (network,):
        known = part.get_input_embeddings().num_embeddings
        part.resize_token_embeddings(max(known, len(tokenizer)), mean_resizing=False)
        # T5's spare rows are all alike, and too large for a short run to pull apart.
        for layer in filter(None, (part.get_input_embeddings(), part.get_output_embeddings())):
            spread, mean = torch.std_mean(layer.weight.data[:first], 0)
            layer.weight.data[first:] = mean + spread * torch.randn_like(layer.weight.data[first:])
    return True


def _batches(generator: PretrainedGenerator, lines: Sequence[Plain], seed: int) -> list[_Batch]:
    examples = [example for prompt, code in lines if (example := generator.example(prompt, code))]
    return in_batches(examples, _BATCH, lambda example: len(example["labels"]), random.Random(seed))


def _collated(batch: _Batch, pad: int) -> dict[str, Tensor]:
    tensors = {
        key: padded([each[key] for each in batch], -100 if key == "labels" else pad) for key in batch[0]
    }
    return tensors | {"attention_mask": padded([[1] * len(each["input_ids"]) for each in batch], 0)}
