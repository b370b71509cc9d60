"""How a line is put to each family of pretrained model."""

from typing import Any

from c3po.generate.vocabulary import Prompt

# The marks before the prefix, before the suffix and before the middle, and the one that ends the middle.
_INFILLING: tuple[tuple[list[str], list[str], list[str], str], ...] = (
    (["<fim_prefix>"], ["<fim_suffix>"], ["<fim_middle>"], "<|endoftext|>"),  # StarCoder
    ([], ["<|mask:0|>"], ["<|mask:1|>", "<|mask:0|>"], "<|endofmask|>"),  # InCoder
)
_ABOVE, _BELOW = 160, 64  # tokens of the code around a line


class Prompter:
    def __init__(self, tokenizer: Any, has_encoder: bool, examples: str) -> None:
        self._tokenizer, self._has_encoder = tokenizer, has_encoder
        known = tokenizer.get_vocab()
        styles = (each for each in _INFILLING if {*each[0], *each[1], *each[2], each[3]} <= known.keys())
        style = None if has_encoder else next(styles, None)
        self.marks = [[known[mark] for mark in marks] for marks in style[:3]] if style else None
        self.end: int = known[style[3] if style else tokenizer.eos_token or tokenizer.sep_token]
        self._opening = [] if has_encoder else tokenizer("").input_ids
        self._examples = self.numbered(examples)

    def numbered(self, text: str, is_whole: bool = False) -> list[int]:
        """A mark that the user happens to write stays text."""
        return list(self._tokenizer(text, add_special_tokens=is_whole, split_special_tokens=True).input_ids)

    def source(self, prompt: Prompt) -> list[int]:
        if self._has_encoder:
            return self.numbered(prompt.text, is_whole=True)
        comment = self.numbered(f"// {prompt.text}\n")
        if not self.marks:
            return [*self._opening, *self._examples, *comment]
        above = self.numbered("".join(f"{row}\n" for row in prompt.above))[-_ABOVE:]
        below = self.numbered("".join(f"\n{row}" for row in prompt.below))[:_BELOW]
        prefix, suffix, middle = self.marks
        return [*self._opening, *prefix, *self._examples, *above, *comment, *suffix, *below, *middle]
