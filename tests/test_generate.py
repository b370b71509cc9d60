import json
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
import torch
from torch.utils._pytree import tree_leaves

from c3po import C3POError, Translator
from c3po.copy.tagger import tag
from c3po.cpp.declarations import declare
from c3po.cpp.scope import Scope
from c3po.generate.beam import Effort, beam_search
from c3po.generate.cpu import CpuEngine
from c3po.generate.gpu import CudaEngine, TorchEngine, load_network
from c3po.generate.pointer import PointerGenerator
from c3po.generate.replay import Replay
from c3po.generate.vocabulary import END, PAD, Query, pad_sources
from c3po.lines import GREEDY, QUICK, THOROUGH, WIDE, LineModel
from c3po.model import SHIPPED, Model
from c3po.read.tokens import tokenise

LINES = [
    "read n",
    "set total to total * n + n",
    "sort scores in descending order",
    "if n is greater than total print n and total, separated by a space",
]
EXAMPLES = sorted((Path(__file__).parent.parent / "examples").glob("*.pseudo"))
GPU = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else None


@pytest.fixture(scope="module")
def model():
    return Model.load(SHIPPED)


@pytest.fixture(scope="module")
def queries():
    scope = Scope()
    declare("int n, total; vector<int> scores;", scope)
    return [Query(tokenise(line, scope), "statement", "plain") for line in LINES]


@pytest.fixture(scope="module", params=["onnx", "torch"])
def engine(request, model):
    if request.param == "onnx":
        return CpuEngine(model.graphs, model.weights)
    return TorchEngine(model.config, model.weights, "cpu")


def search(model, engine, queries, width):
    tags = [[tag(chance) for chance in model.tagger.chances(query.tokens)] for query in queries]
    sources = list(map(model.vocabulary.encode, queries, tags))
    return sources, beam_search(
        engine, model.config, sources, Effort(width, 9), len(model.vocabulary.outputs)
    )


def best(readings):
    return [each.options[0][0] for each in readings.values()]


def test_the_tree_tags_names_and_literals_but_not_words(model):
    scope = Scope()
    declare("int zorb;", scope)
    tokens = tokenise('if zorb is greater than 17 print "hello"', scope)
    tagged = [
        token.raw for token, chance in zip(tokens, model.tagger.chances(tokens), strict=True) if tag(chance)
    ]
    assert tagged == ["zorb", "17", '"hello"']


@torch.no_grad()
def test_cached_search_agrees_with_the_whole_decoder(model, engine, queries):
    network = load_network(model.config, model.weights)
    for width in (1, 4):
        for source, hypotheses in zip(*search(model, engine, queries, width), strict=True):
            outputs, score = hypotheses[0]
            memory = network.encode(*map(torch.tensor, pad_sources([source])))
            chances = network(memory, torch.tensor([[PAD, *outputs]]))[0]
            assert chances[range(len(chances)), [*outputs, END]].log().sum().item() == pytest.approx(
                score, abs=1e-3
            )
            assert width > 1 or chances.argmax(1).tolist() == [*outputs, END]


def test_a_batch_gives_what_each_line_gives_alone(model, engine, queries):
    together = search(model, engine, queries, 5)[1]
    assert [each[0].outputs for each in together] == [
        search(model, engine, [query], 5)[1][0][0].outputs for query in queries
    ]


def test_replayed_steps_keep_the_beams_as_the_host_does(model, queries, monkeypatch):
    """On the CPU, with a stand-in for a graph: it runs again, and overwrites its first results."""

    def record(self, work):
        def replay():
            for kept, new in zip(tree_leaves(results), tree_leaves(work()), strict=True):
                kept.copy_(new)

        results = work()
        return SimpleNamespace(replay=replay), results

    monkeypatch.setattr(Replay, "_record", record)
    monkeypatch.setattr(torch, "cuda", MagicMock())
    monkeypatch.setattr(torch.Tensor, "pin_memory", lambda self: self)
    replaying, plain = CudaEngine(model.config, model.weights, "cpu"), CpuEngine(model.graphs, model.weights)
    for query in [*queries, queries[0]]:
        for width in (1, 4):
            got, wanted = (search(model, each, [query], width)[1][0] for each in (replaying, plain))
            assert [each.outputs for each in got] == [each.outputs for each in wanted]


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine whose CUDA does not work")
def test_a_failing_gpu_falls_back_with_one_message(model, queries):
    messages = []
    failing = LineModel(PointerGenerator(model), "cuda", messages.append)
    found = failing.read(queries[:2], THOROUGH) | failing.read(queries[2:], THOROUGH)
    assert best(found) == best(
        LineModel(PointerGenerator(model), "cpu", messages.append).read(queries, THOROUGH)
    )
    assert len(messages) == 1
    assert "CPU is used" in messages[0]


@pytest.mark.skipif(GPU is None, reason="needs a GPU")
@pytest.mark.parametrize("effort", [GREEDY, THOROUGH])
def test_the_gpu_agrees_with_the_cpu(model, queries, effort):
    on_gpu, on_cpu = (
        LineModel(PointerGenerator(model), name, pytest.fail).read(queries, effort) for name in (GPU, "cpu")
    )
    assert best(on_gpu) == best(on_cpu)
    for query in queries:
        assert on_gpu[query].options[0][1] == pytest.approx(on_cpu[query].options[0][1], abs=0.02)


@pytest.mark.skipif(GPU is None, reason="needs a GPU")
def test_single_lines_on_the_gpu_agree_whatever_came_before(model, queries):
    scope = Scope()
    declare("int n;", scope)
    long = Query(tokenise("print " + " + ".join(["n"] * 12), scope), "statement", "plain")
    on_gpu, on_cpu = (LineModel(PointerGenerator(model), name, pytest.fail) for name in (GPU, "cpu"))
    for query in [*queries[:2], long, *queries[2:]]:
        for effort in (GREEDY, QUICK, WIDE):
            got, wanted = (each.read([query], effort)[query].options[:3] for each in (on_gpu, on_cpu))
            assert dict(got) == pytest.approx(dict(wanted), abs=0.02)


@pytest.mark.skipif(GPU is None, reason="needs a GPU")
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_the_gpu_writes_the_programs_that_the_cpu_does(example):
    translators = (Translator(device=name, notify=pytest.fail) for name in (GPU, "cpu"))
    on_gpu, on_cpu = (each.translate(example.read_text("utf-8"), budget=0).code for each in translators)
    assert on_gpu == on_cpu


def change_json(**changes):
    return lambda data: json.dumps(json.loads(data) | changes).encode()


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("weights.safetensors", lambda data: data[: len(data) // 2], "damaged"),
        ("weights.safetensors", lambda data: data[:-4000] + bytes(4000), "damaged"),
        ("model.json", lambda data: data[:100], "damaged"),
        ("model.json", lambda data: b"[]", "damaged"),
        ("model.json", change_json(inputs=[]), "damaged"),
        ("model.json", change_json(config={"width": 48}), "damaged"),
        ("model.json", change_json(format=99), "upgrade C3PO"),
        ("model.json", None, "cannot read"),
        ("weights.safetensors", None, "cannot read"),
    ],
)
def test_a_damaged_model_gives_one_line(tmp_path, name, damage, message):
    path = shutil.copytree(SHIPPED, tmp_path / "model") / name
    if damage:
        path.write_bytes(damage(path.read_bytes()))
    else:
        path.unlink()
    with pytest.raises(C3POError, match=message) as caught:
        Model.load(path.parent)
    assert "\n" not in str(caught.value)


def test_a_model_from_the_first_release_opens(tmp_path, queries):
    path = shutil.copytree(SHIPPED, tmp_path / "model") / "model.json"
    description = json.loads(path.read_bytes())
    del description["worded"]
    path.write_text(json.dumps(description))
    found = LineModel(PointerGenerator(Model.load(path.parent)), "cpu", pytest.fail).read(
        queries[:1], THOROUGH
    )
    assert best(found)[0].parts == ("cin", ">>", "n", ";")


def test_batches_that_share_the_cores_come_back_in_order(model):
    scope = Scope()
    declare("int n;", scope)
    texts = [f"print {' + '.join(['n'] * (1 + at % 9))} {'and n ' * (at // 9)}" for at in range(160)]
    many = [Query(tokenise(text, scope), "statement", "plain") for text in texts]
    together, apart = (LineModel(PointerGenerator(model), "cpu", pytest.fail) for _ in range(2))
    found = together.read(many, GREEDY)
    for query in many[::13]:
        alone = apart.read([query], GREEDY)[query]
        assert [code for code, _ in found[query].options] == [code for code, _ in alone.options]


def test_onnx_runtime_starts_no_telemetry(tmp_path):
    # With telemetry on, it stores a device identifier and a queue of events under the home folder.
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    script = "import c3po; print(c3po.Translator(device='cpu').translate('print 1', budget=0).ok)"
    assert subprocess.check_output([sys.executable, "-c", script], env=home, text=True) == "True\n"
    assert not list(tmp_path.iterdir())
