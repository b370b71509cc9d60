"""The small local LLM that C3PO is timed against: few-shot, greedy, in bfloat16, with its examples cached."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

NAME = "HuggingFaceTB/SmolLM2-360M-Instruct"

_TASK = "Translate the last line, which is pseudocode, to one line of C++. Answer with the code alone."
_EXAMPLES = [
    ("let rows, cols be integers", "int rows, cols;"),
    ("read rows and cols", "cin >> rows >> cols;"),
    ("for k = 0 to rows exclusive", "for (int k = 0; k < rows; k++)"),
    ("if cell[k] is greater than top", "if (cell[k] > top)"),
    ("vector<int> marks;\nappend top to marks", "marks.push_back(top);"),
    ("string word;\nreverse word", "reverse(word.begin(), word.end());"),
    ("increase seen by 2", "seen += 2;"),
    ('print "done"', 'cout << "done" << endl;'),
]
_LONGEST = 64  # tokens of an answer


class Peer:
    def __init__(self, device: str) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(NAME)
        self._model = AutoModelForCausalLM.from_pretrained(NAME, dtype=torch.bfloat16).to(device)
        self._chat = [{"role": "system", "content": _TASK}]
        for question, answer in _EXAMPLES:
            self._chat += [{"role": "user", "content": question}, {"role": "assistant", "content": answer}]
        examples = self._tokens(self._chat, prompts=False)
        with torch.inference_mode():
            self._cache = self._model(examples).cache
        self._cached = examples.shape[1]

    @torch.inference_mode()
    def translate(self, text: str) -> str:
        tokens = self._tokens([*self._chat, {"role": "user", "content": text}], prompts=True)
        unread, answer = tokens[:, self._cached :], []
        while len(answer) < _LONGEST and "\n" not in self._tokenizer.decode(answer):
            scores = self._model(unread, cache=self._cache, logits_to_keep=1).logits
            unread = scores.argmax(2)
            if unread.item() == self._tokenizer.eos_token_id:
                break
            answer.append(unread.item())
        self._cache.crop(self._cached - self._cache.get_seq_length())
        return self._tokenizer.decode(answer).partition("\n")[0].strip()

    def _tokens(self, chat: list[dict[str, str]], prompts: bool) -> torch.Tensor:
        text = self._tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=prompts)
        return self._tokenizer(text, return_tensors="pt").input_ids.to(self._model.device)
