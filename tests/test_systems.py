"""Every recipe and family of pretrained model, in a tiny size: trained, saved, loaded and asked."""

import json
import subprocess
import sys
from dataclasses import replace
from itertools import count
from types import SimpleNamespace

import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from c3po import C3POError, Translator
from c3po.classify.classifier import Classifier
from c3po.cpp.syntax import lex
from c3po.editing import Document, suggest
from c3po.evaluation import reproduction
from c3po.evaluation.codebleu import code_bleu
from c3po.generate.loading import load_generator
from c3po.generate.vocabulary import Prompt
from c3po.lines import GREEDY
from c3po.model import SHIPPED
from c3po.systems.hub import open_pretrained
from c3po.systems.masking import Masking
from c3po.systems.prompts import Prompter
from c3po.systems.text import join, split
from c3po.training import loop, paper, pretrained
from c3po.training.plain import training_lines
from c3po.training.recipes import PAPER, train_recipe
from lsp_client import Client

PAIRS = {
    "read n": "cin >> n;",
    "make a list v of integers": "vector<int> v;",
    'print "no way"': 'cout << "no way" << endl;',
    "increase k by 7": "k += 7;",
}
STEP = 0.0002  # minutes
UNSEEN = ("lower zed", "zed--;")
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
STARCODER = ["<fim_prefix>", "<fim_suffix>", "<fim_middle>", "<|endoftext|>"]
INCODER = ["<|mask:0|>", "<|mask:1|>", "<|endofmask|>"]
SMALL = {"hidden_size": 48, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    def write(name, programs):
        rows = [
            f"{text}\t{code}\t1\t{problem}\t{number}\t{line}\t0"
            for number, (problem, pairs) in enumerate(programs)
            for line, (text, code) in enumerate(pairs)
        ]
        (folder / "train/split" / name).write_text(
            "\n".join(["text\tcode\tworkerid\tprobid\tsubid\tline\tindent", *rows])
        )

    folder, pairs = tmp_path_factory.mktemp("data"), list(PAIRS.items())
    (folder / "train/split").mkdir(parents=True)
    write("spoc-train-test.tsv", [("1A", pairs), ("1A", pairs[::-1])])
    write("spoc-train-eval.tsv", [("6A", pairs[:3]), ("7A", [UNSEEN, pairs[3]])])
    return folder


@pytest.fixture(autouse=True)
def steady_clock(monkeypatch):
    """Every step seems to take as long, so a run is the same on any machine."""
    torch.set_num_threads(1)  # these networks are too small to share
    for module in (loop, pretrained):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=count(0, STEP * 60).__next__))


def written(folder):
    generator = load_generator(folder)
    generator.place(DEVICE)
    found = generator.write([Prompt(text) for text in PAIRS], GREEDY)
    return [lex(each[0][0]) if each else None for each in found]


def check_learnt(out):
    wanted = [lex(code) for code in PAIRS.values()]
    assert written(out) == wanted
    Classifier.load(SHIPPED).save(out)
    translation = Translator(out, DEVICE, pytest.fail).translate("\n".join(PAIRS), snippet=True)
    assert lex(translation.code) == sum(wanted, [])


def tiny(recipe):
    return replace(paper.SHAPES[recipe.partition("-")[0]], embedding=64, hidden=64, heads=2, layers=1)


def tokenizer_of(marks=(), is_lossy=False):
    """A lossy one is like T5's: it has never seen `<`, and it keeps no spaces of its own."""
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    text = [each.replace("<", "") if is_lossy else each for pair in PAIRS.items() for each in pair]
    if is_lossy:
        words = [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
        tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Sequence(words), decoders.Metaspace()
    else:
        tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(False), decoders.ByteLevel()
    alphabet = [] if is_lossy else pre_tokenizers.ByteLevel.alphabet()
    special = ["<pad>", "</s>", "<unk>", *marks]
    trainer = trainers.BpeTrainer(special_tokens=special, initial_alphabet=alphabet, show_progress=False)
    tokenizer.train_from_iterator(text, trainer)
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="<pad>", eos_token="</s>", unk_token="<unk>"
    )


def base_of(family, folder):
    torch.manual_seed(0)
    tokenizer = tokenizer_of({"starcoder": STARCODER, "incoder": INCODER}.get(family, ()), family == "t5")
    sizes = {"vocab_size": len(tokenizer), "pad_token_id": 0, "eos_token_id": 1}
    if family == "t5":
        config = transformers.T5Config(
            dropout_rate=0.0,
            d_model=48,
            d_ff=64,
            d_kv=24,
            num_layers=2,
            num_heads=2,
            decoder_start_token_id=0,
            **sizes,
        )
        network = transformers.T5ForConditionalGeneration(config)
    elif family == "roberta":
        network = transformers.RobertaModel(transformers.RobertaConfig(**SMALL, **sizes))
    else:
        network = transformers.LlamaForCausalLM(transformers.LlamaConfig(**SMALL, **sizes))
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("recipe", PAPER)
def test_a_paper_recipe_learns_its_pairs(data, tmp_path, recipe):
    paper.train_paper(data, tmp_path, recipe, 250 * STEP, 0, False, DEVICE, tiny(recipe))
    check_learnt(tmp_path)


@pytest.mark.parametrize(
    ("family", "recipe"),
    [
        ("t5", "plain"),
        ("t5", "masked"),
        ("llama", "plain"),
        ("llama", "masked"),
        ("roberta", "plain"),
        ("roberta", "masked"),
        ("starcoder", "plain"),
        ("incoder", "plain"),
    ],
)
def test_a_pretrained_family_learns_its_pairs(data, tmp_path, monkeypatch, family, recipe):
    base = base_of(family, tmp_path / "base")
    # Four pairs could be learnt from their neighbours alone, so they come without those too.
    lines = training_lines(data)
    monkeypatch.setattr(
        pretrained, "training_lines", lambda _: lines + [(Prompt(p.text), c) for p, c in lines]
    )
    out = tmp_path / "out"
    steps = 250 if family == "t5" else 160
    pretrained.train_pretrained(data, out, base, recipe, steps * STEP, 0, False, DEVICE, 0.006)
    check_learnt(out)
    assert not (out / "checkpoints").exists()


def test_code_survives_a_tokeniser_that_drops_the_space_before_an_added_token(tmp_path):
    network, tokenizer = open_pretrained(base_of("t5", tmp_path))
    is_spaced = pretrained._extend(network, tokenizer, is_masked=False)
    generator = pretrained.PretrainedGenerator(network, tokenizer, None, is_spaced, "", {})
    for code in ("""cout << a << " " << '\\n';""", 'if (v->n <= ~k) { s = "a<n  {}"; }'):
        outputs = generator.example(Prompt("any"), code)["labels"]
        assert lex(generator.code(generator.text(outputs).split(), [])) == lex(code)


def test_added_tokens_start_out_unlike_each_other(tmp_path):
    network, tokenizer = open_pretrained(base_of("t5", tmp_path))
    first = len(tokenizer)
    network.resize_token_embeddings(first + 100, mean_resizing=False).weight.data[first:] = 1  # spare rows
    pretrained._extend(network, tokenizer, is_masked=False)
    rows = torch.nn.functional.normalize(network.get_output_embeddings().weight[first : len(tokenizer)])
    assert (rows @ rows.T).triu(1).max() < 0.8


def test_nothing_of_the_eval_split_is_trained_on(data):
    assert {prompt.text for prompt, _ in training_lines(data)} == set(PAIRS)


def test_a_paper_run_resumes(data, tmp_path):
    def steps(minutes, resume):
        paper.train_paper(data, tmp_path, "attention-c3po", minutes, 0, resume, DEVICE, tiny("attention"))
        return json.loads((tmp_path / "loss.json").read_bytes())["training"]

    before = steps(5 * STEP, False)
    after = steps(before[-1][0] + 5 * STEP, True)
    assert after[: len(before)] == before and len(after) > len(before)


def test_a_killed_pretrained_run_resumes(data, tmp_path, monkeypatch):
    base, out = base_of("llama", tmp_path / "base"), tmp_path / "out"

    def kill(self, folder):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(pretrained.PretrainedGenerator, "save", kill)
        train_recipe(data, out, base=base, minutes=5 * STEP)
    before = json.loads((out / "checkpoints/run.json").read_bytes())
    with pytest.raises(C3POError, match="--resume"):
        train_recipe(data, out, base=base, minutes=5 * STEP)
    train_recipe(data, out, base=base, minutes=before["seconds"] / 60 + 5 * STEP, resume=True)
    assert Translator(out).lines.generator.training["steps"] > before["steps"]


@pytest.mark.parametrize(
    ("marks", "wanted"),
    [
        (STARCODER, "<fim_prefix>int n;\n// read n\n<fim_suffix>\nreturn n;<fim_middle>"),
        (INCODER, "int n;\n// read n\n<|mask:0|>\nreturn n;<|mask:1|><|mask:0|>"),
        ([], "// read n\n"),
    ],
)
def test_the_prompt_of_each_family(marks, wanted):
    tokenizer = tokenizer_of(marks)
    prompter = Prompter(tokenizer, False, "")
    assert tokenizer.decode(prompter.source(Prompt("read n", ("int n;",), ("return n;",)))) == wanted
    assert prompter.end not in prompter.source(Prompt('print "</s> <|endoftext|> <|endofmask|>"'))


def test_an_infilling_model_is_shown_the_file_on_both_sides(data, tmp_path, monkeypatch):
    train_recipe(data, tmp_path / "out", "few-shot", base_of("starcoder", tmp_path / "base"), minutes=1)
    translator, prompts = Translator(tmp_path / "out", "cpu"), []

    def write(given, effort):
        prompts.extend(given)
        return [[(PAIRS[each.text], -0.1)] for each in given]

    monkeypatch.setattr(translator.lines.generator, "write", write)
    suggest(translator, Document("int f(int n) {\n    // read n\n    return n;\n}"), 1, 1)
    assert prompts[-1] == Prompt("read n", ("int f(int n) {",), ("    return n;", "}"))
    translator.translate('read n\nincrease k by 7\nprint "no way"', snippet=True)
    assert Prompt("increase k by 7", ("cin >> n;",), (PAIRS['print "no way"'],)) in prompts


def test_code_that_comes_with_a_model_is_not_run(data, tmp_path):
    base = tmp_path / "base"
    base.mkdir()
    (base / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (base / "config.json").write_text(
        json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "own.Own"}})
    )
    with pytest.raises(C3POError, match="cannot open this model"):
        train_recipe(data, tmp_path / "out", base=str(base), minutes=1)
    assert not (tmp_path / "ran").exists()


def test_the_table_is_filled_in_row_by_row_and_its_model_serves(data, tmp_path, monkeypatch):
    monkeypatch.setitem(paper.SHAPES, "attention", tiny("attention"))

    def table(*names):
        said.clear()
        chosen = {name: reproduction.systems(None)[name] for name in names}
        return reproduction.reproduce(data, tmp_path, chosen, 200 * STEP, "cpu", said.append)

    said = []
    first = table("attention")
    second = table("attention", "attention-numbered")
    assert said == ["attention-numbered: training", "attention-numbered: scoring"]
    assert first.splitlines()[2] == second.splitlines()[2]
    assert "(0.75)" in first and "(0.66)" in second and (tmp_path / "losses.png").exists()

    with Client(options={"model": str(tmp_path / "attention")}) as client:
        document = client.open("int main() {\n    int n;\n    // read n\n}\n")
        hover = client.request(
            "textDocument/hover", {"textDocument": document, "position": {"line": 2, "character": 8}}
        )
    shell = [sys.executable, "-m", "c3po", "translate", "-", "--snippet", "--model", tmp_path / "attention"]
    code = subprocess.run(shell, input="read n", text=True, capture_output=True).stdout.strip()
    assert code and code in hover["contents"]["value"]


def test_the_default_model_imports_none_of_them():
    script = (
        "import sys, c3po, c3po.cli; c3po.Translator(device='cpu').translate('print 1', budget=0);"
        "heavy = 'c3po.systems', 'c3po.training', 'transformers', 'torch';"
        "print([name for name in sys.modules if name.startswith(heavy)])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_a_recipe_that_does_not_fit_is_refused(data, tmp_path):
    with pytest.raises(C3POError, match="with --base are plain"):
        train_recipe(data, tmp_path, "seq2seq", "any", minutes=1)
    with pytest.raises(C3POError, match="without --base are default"):
        train_recipe(data, tmp_path, "masked", minutes=1)


def test_masks_are_filled_in_order_or_by_number():
    line, code = split("add a to b"), split("b += a;")
    for is_numbered, wanted in ((False, "a += b ;"), (True, "b += a ;")):
        masking = Masking(is_numbered, {})
        _, copies = masking.mask(line, code)
        assert join(masking.combine(masking.mask_code(code, copies), copies)) == wanted


LITERALS = st.text(" ab'<,%1", max_size=8).map('"{}\\n"'.format) | st.sampled_from(
    ["'\"'", "' '", '""', '"\\""']
)


@settings(derandomize=True, max_examples=100)
@given(st.lists(LITERALS | st.sampled_from(["x", "<<", "(", "1.5", ";"]), max_size=6))
def test_tokens_join_up_to_what_they_were_split_from(tokens):
    assert lex(join(split(" ".join(tokens)))) == tokens


def test_code_bleu_prefers_a_renaming_to_another_meaning():
    gold = ["total = total + price * count;"]
    same, renamed, other = (
        code_bleu([code], gold)
        for code in (gold[0], "sum = sum + price * count;", "f(total, price * count);")
    )
    assert same == pytest.approx(1)
    assert same > renamed > other > code_bleu([""], gold) == 0
