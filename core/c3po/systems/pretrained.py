"""A model of Hugging Face transformers as a generator."""

from collections.abc import Mapping, Sequence
from itertools import batched, chain
from pathlib import Path
from typing import Any

from c3po.generate.beam import Effort
from c3po.generate.vocabulary import Prompt
from c3po.model import write_description
from c3po.systems.decoding import decode
from c3po.systems.hub import open_pretrained, transformers
from c3po.systems.masking import Masking
from c3po.systems.prompts import Prompter
from c3po.systems.text import TextGenerator, Written

_NETWORK = "network"  # the folder of the model's own files
_POSITIONS = 512  # every family has at least these
_LONGEST_CODE = 128
_BEAMS = 48  # in one batch; each keeps a score for every token at every step
_WIDEST = 6


class PretrainedGenerator(TextGenerator):
    """With `is_spaced` it reads and writes tokens with spaces between, for masks or a lossy tokeniser."""

    def __init__(
        self,
        network: Any,
        tokenizer: Any,
        masking: Masking | None,
        is_spaced: bool,
        examples: str,
        training: Mapping[str, Any],
    ) -> None:
        self.network, self.tokenizer, self.is_spaced, self.examples = network, tokenizer, is_spaced, examples
        self.has_encoder: bool = network.config.is_encoder_decoder
        self.prompter = Prompter(tokenizer, self.has_encoder, examples)
        super().__init__("text and code" if self.prompter.marks else "text", training, masking)
        self._added = set(tokenizer.added_tokens_decoder)
        ends = {self.prompter.end}
        if examples:  # an untrained model would go on to the next line
            spelt = tokenizer.batch_decode([[number] for number in range(len(tokenizer))])
            ends |= {number for number, text in enumerate(spelt) if "\n" in text}
        self.pad: int = self.prompter.end if tokenizer.pad_token_id is None else tokenizer.pad_token_id
        # In place of the model's own settings, which may sample or forbid repeats.
        network.generation_config = transformers.GenerationConfig(
            eos_token_id=sorted(ends), pad_token_id=self.pad, decoder_start_token_id=self._first()
        )

    @classmethod
    def load(cls, folder: Path, description: Mapping[str, Any]) -> "PretrainedGenerator":
        masking = description["masking"] and Masking(**description["masking"])
        settings = (description[name] for name in ("is_spaced", "examples", "training"))
        return cls(*open_pretrained(folder / _NETWORK), masking, *settings)

    def save(self, folder: Path) -> None:
        self.network.save_pretrained(folder / _NETWORK)
        self.tokenizer.save_pretrained(folder / _NETWORK)
        write_description(
            folder,
            kind="pretrained",
            training=self.training,
            is_spaced=self.is_spaced,
            examples=self.examples,
            masking=self.masking and vars(self.masking),
        )

    def place(self, device: str) -> None:
        self.network.to(device).eval()

    def sizes(self) -> tuple[int, int, int]:
        return self.network.num_parameters(), len(self.tokenizer), len(self.tokenizer)

    def example(self, prompt: Prompt, code: str) -> dict[str, list[int]] | None:
        """The network's arguments for learning a pair, unless it is too long."""
        source, copies = self._source(prompt, code)
        code = " ".join(self.target(code, copies)) if self.is_spaced else code
        target = [*self.prompter.numbered(code), self.prompter.end]
        if len(target) > _LONGEST_CODE or not _fits(source):
            return None
        if self.has_encoder:
            return {"input_ids": source, "decoder_input_ids": [self._first(), *target[:-1]], "labels": target}
        return {"input_ids": source + target, "labels": [-100] * len(source) + target}

    def write(self, prompts: Sequence[Prompt], effort: Effort) -> list[Written]:
        lines = [self._source(prompt) for prompt in prompts]
        fitting = {at: source for at, (source, _) in enumerate(lines) if _fits(source)}
        width = min(effort.width, _WIDEST)
        batches = batched(fitting.values(), _BEAMS // width)
        decoded = chain.from_iterable(decode(self.network, each, width, _LONGEST_CODE) for each in batches)
        found = dict(zip(fitting, decoded, strict=True))
        return [
            [(self._written(outputs, copies), score) for outputs, score in found.get(at, [])]
            for at, (_, copies) in enumerate(lines)
        ]

    def text(self, outputs: list[int]) -> str:
        """T5's tokeniser drops the space before a token that was added to it, so those are decoded apart."""
        runs: list[list[int]] = [[]]
        for each in outputs:
            if self.is_spaced and each in self._added:
                runs += [[each], []]
            else:
                runs[-1].append(each)
        options = {"skip_special_tokens": True, "clean_up_tokenization_spaces": False}
        return " ".join(self.tokenizer.decode(run, **options) for run in runs)

    def _first(self) -> int:
        own = getattr(self.network.config, "decoder_start_token_id", None)
        return self.prompter.end if own is None else int(own)

    def _source(self, prompt: Prompt, code: str | None = None) -> tuple[list[int], list[str]]:
        tokens, copies = self.source(prompt.text, code)
        return self.prompter.source(
            prompt._replace(text=" ".join(tokens)) if self.is_spaced else prompt
        ), copies

    def _written(self, outputs: list[int], copies: list[str]) -> str:
        text = self.text([each for each in outputs if each != self.prompter.end]).partition("\n")[0]
        return self.code(text.split(), copies) if self.is_spaced else text


def _fits(source: list[int]) -> bool:
    return 0 < len(source) <= _POSITIONS - _LONGEST_CODE - 8
