import hashlib
import json
import re
import resource
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from carl_kiosk.config.settings import WHISPER_SIZES
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.models.cache import ModelCache
from carl_kiosk.models.catalog import RERANKER, File, Model, every_model, whisper
from carl_kiosk.models.reranker import Reranker
from carl_kiosk.net import download

WIDTH, WORDS = 16, 20_000


def toy_shapes():
    layer = "bert.encoder.layer.0"
    dense = [f"attention.self.{part}" for part in ("query", "key", "value")]
    dense += ["attention.output.dense", "intermediate.dense", "output.dense"]
    norms = ["bert.embeddings", f"{layer}.attention.output", f"{layer}.output"]
    weights = {f"{layer}.{name}": (WIDTH, WIDTH) for name in dense}
    weights |= {f"{name}.LayerNorm": (WIDTH,) for name in norms}
    weights |= {"bert.pooler.dense": (WIDTH, WIDTH), "classifier": (1, WIDTH)}
    for name, shape in weights.items():
        yield from [(f"{name}.weight", shape), (f"{name}.bias", shape[:1])]
    for name, rows in {"word": WORDS, "position": 512, "token_type": 2}.items():
        yield f"bert.embeddings.{name}_embeddings.weight", (rows, WIDTH)


def toy_files():
    """A one-layer BERT with random weights, as its publisher would ship it."""
    random, header, data = np.random.default_rng(0), {}, b""
    for name, shape in toy_shapes():
        values = random.standard_normal(shape, np.float32).tobytes()
        offsets = [len(data), len(data) + len(values)]
        header[name] = {"dtype": "F32", "shape": shape, "data_offsets": offsets}
        data += values
    index = json.dumps(header).encode()
    tokenizer = Tokenizer(models.WordLevel({"[UNK]": 0, "mars": 1, "moon": 2}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    config = {"num_hidden_layers": 1, "num_attention_heads": 2, "layer_norm_eps": 1e-12}
    config |= {"architectures": ["BertForSequenceClassification"], "model_type": "bert"}
    return {
        "config.json": json.dumps(config | {"vocab_size": WORDS}).encode(),
        "tokenizer.json": tokenizer.to_str().encode(),
        "model.safetensors": len(index).to_bytes(8, "little") + index + data,
    }


FILES = toy_files()
PINS = [File(name, len(data), hashlib.sha256(data).hexdigest()) for name, data in FILES.items()]
TOY = Model("someone/toy", "1" * 40, tuple(PINS), "bert")


class HubHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, name = self.server, self.path.rpartition("/")[2]
        if name not in hub.files:
            self.send_error(404)
        elif self.path.startswith("/store/"):
            self.send_file(hub, name)
        else:
            hub.asked.append(self.path)
            self.send_response(302)
            self.send_header("Location", f"/store/{name}")
            self.end_headers()

    def send_file(self, hub, name):
        wanted = re.search(r"\d+", self.headers.get("Range", "")) if hub.ranges else None
        start = int(wanted[0]) if wanted else 0
        hub.served.append((name, start))
        body = hub.files[name][start:]
        self.send_response(206 if wanted else 200)
        size = len(hub.files[name])
        if wanted:
            self.send_header("Content-Range", f"bytes {start}-{size - 1}/{size}")
        if hub.lengths:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if name == "model.safetensors" and not hub.flowing.is_set():
            self.wfile.write(body[: len(body) // 2])
            hub.flowing.wait(30)
        else:
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    monkeypatch.setattr(download, "_PAUSE_SECONDS", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as hub:
        hub.files, hub.served, hub.ranges, hub.flowing = dict(FILES), [], True, threading.Event()
        hub.asked, hub.lengths = [], True
        hub.flowing.set()
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        yield hub
        hub.flowing.set()
        hub.shutdown()


@pytest.fixture
def source(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    (source / TOY.repo).mkdir(parents=True)
    for name, content in FILES.items():
        (source / TOY.repo / name).write_bytes(content)
    return source


def works(path):
    first, second = Reranker(path, 1).scores("mars", ["moon", "mars mars"])
    return np.isfinite(first) and first != second


def start_set_up(folder, **options):
    code = (
        "from pathlib import Path; from carl_kiosk.models.cache import ModelCache;"
        "from carl_kiosk.models.catalog import File, Model;"
        f"ModelCache(Path({str(folder)!r})).path({TOY!r})"
    )
    return subprocess.Popen([sys.executable, "-c", code], **options)


def flip_a_bit(home):
    weights = bytearray((home / "model.bin").read_bytes())
    weights[len(weights) // 2] ^= 1
    (home / "model.bin").write_bytes(weights)


def leave_part(folder, content):
    (folder / ".toy.download").mkdir()
    (folder / ".toy.download/model.safetensors.part").write_bytes(content)


def test_builds_once_and_keeps_only_the_converted_model(hub, tmp_path, capfd):
    said = []
    model_cache = ModelCache(tmp_path, say=said.append)
    assert not model_cache.has(TOY)
    with ThreadPoolExecutor(3) as pool:
        (path,) = set(pool.map(model_cache.path, [TOY] * 3))
    assert model_cache.has(TOY)
    assert works(path)
    assert len(hub.served) == len(TOY.files)
    assert said.count("Converting toy.") == 1
    assert {entry.name for entry in tmp_path.iterdir()} == {"toy", ".lock"}
    assert capfd.readouterr().out == ""


def test_a_killed_download_carries_on_where_it_stopped(hub, tmp_path):
    hub.flowing.clear()
    part = tmp_path / ".toy.download/model.safetensors.part"
    deadline = time.monotonic() + 60
    with start_set_up(tmp_path) as set_up:
        while not (part.exists() and part.stat().st_size > 500_000) and time.monotonic() < deadline:
            time.sleep(0.02)
        set_up.kill()
    hub.flowing.set()
    hub.served.clear()
    assert not ModelCache(tmp_path).has(TOY)
    assert works(ModelCache(tmp_path).path(TOY))
    ((name, start),) = hub.served
    assert name == "model.safetensors"
    assert start > 400_000


def test_a_damaged_part_is_fetched_afresh(hub, tmp_path):
    leave_part(tmp_path, bytes(300_000))
    assert works(ModelCache(tmp_path).path(TOY))
    assert hub.served[-1] == ("model.safetensors", 0)


def test_only_the_pinned_revision_is_asked_for(hub, tmp_path):
    ModelCache(tmp_path).path(TOY)
    assert hub.asked == [f"/someone/toy/resolve/{TOY.revision}/{name}" for name in FILES]


@pytest.mark.parametrize(
    ("change", "cause"),
    [((b"1e-12", b"1e-11"), "config.json keeps"), ((b"1e-12", b"0.1"), "other than its config")],
)
def test_a_file_that_is_not_the_pinned_one_is_refused(hub, tmp_path, change, cause):
    hub.files["config.json"] = FILES["config.json"].replace(*change)
    with pytest.raises(Fault, match=cause):
        ModelCache(tmp_path).path(TOY)
    assert not ModelCache(tmp_path).has(TOY)


def test_the_owners_files_need_not_be_the_pinned_ones(source, tmp_path):
    (source / TOY.repo / "config.json").write_bytes(FILES["config.json"].replace(b"-12", b"-11"))
    assert works(ModelCache(tmp_path, source=source).path(TOY))


def test_a_new_pin_outdates_a_model_and_one_built_before_pins_is_kept(source, tmp_path):
    model_cache = ModelCache(tmp_path, source=source)
    path = model_cache.path(TOY) / "manifest.json"
    assert not model_cache.has(replace(TOY, revision="2" * 40))
    manifest = json.loads(path.read_text())
    del manifest["revision"]
    path.write_text(json.dumps(manifest))
    assert model_cache.has(TOY)


@pytest.mark.parametrize("model", every_model(), ids=lambda model: model.name)
def test_every_model_is_pinned(model):
    assert re.fullmatch("[0-9a-f]{40}", model.revision)
    assert all(re.fullmatch("[0-9a-f]{64}", file.sha256) for file in model.files)


@pytest.mark.parametrize("lengths", [True, False])
def test_a_hub_that_ignores_ranges(hub, tmp_path, lengths):
    hub.ranges, hub.lengths = False, lengths
    leave_part(tmp_path, FILES["model.safetensors"][:300_000])
    assert works(ModelCache(tmp_path).path(TOY))
    assert len(hub.served) == len(TOY.files)


@pytest.mark.parametrize(
    "damage",
    [
        flip_a_bit,
        lambda home: (home / "model.bin").write_bytes(b"short"),
        lambda home: (home / "tokenizer.json").unlink(),
        lambda home: (home / "manifest.json").write_bytes(b"\xff"),
        lambda home: (home / "manifest.json").write_text(
            json.dumps(json.loads((home / "manifest.json").read_text()) | {"version": 0})
        ),
        lambda home: home.rename(home.with_name(".toy.draft")),
    ],
    ids=[
        "flipped",
        "cut short",
        "file gone",
        "bad manifest",
        "outdated",
        "killed before the rename",
    ],
)
def test_a_damaged_model_is_rebuilt(source, tmp_path, damage):
    model_cache = ModelCache(tmp_path, source=source)
    damage(model_cache.path(TOY))
    assert not model_cache.has(TOY)
    assert works(model_cache.path(TOY))


def test_a_damaged_model_has_its_sentence_until_the_hub_is_back(hub, tmp_path):
    said = []
    model_cache = ModelCache(tmp_path, say=said.append)
    flip_a_bit(model_cache.path(TOY))
    hub.files = {}
    with pytest.raises(Fault, match=r"toy is damaged\. Could not download"):
        model_cache.path(TOY)
    with pytest.raises(Fault, match="toy is damaged: run"):
        ModelCache(tmp_path, offline=True).path(TOY)
    hub.files = FILES
    assert works(model_cache.path(TOY))
    assert "The model toy is damaged, so Carl is fetching it again." in said


def test_a_whole_model_loads_without_a_write(source, tmp_path):
    ModelCache(tmp_path, source=source).path(TOY)
    (tmp_path / ".lock").unlink()
    before = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}
    assert works(ModelCache(tmp_path).path(TOY))
    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")} == before


@pytest.mark.parametrize("syncs", [0, 3, 6, 7])
def test_a_kill_at_any_flush_of_a_repair_corrupts_nothing(source, tmp_path, syncs):
    model_cache = ModelCache(tmp_path, source=source)
    (tmp_path / "toy").mkdir()
    code = (
        "import os; from pathlib import Path;"
        "from carl_kiosk.models.cache import ModelCache;"
        "from carl_kiosk.models.catalog import File, Model;"
        f"left = [0] * {syncs};"
        "os.fsync = lambda _: left.pop() if left else os.kill(os.getpid(), 9);"
        f"ModelCache(Path({str(tmp_path)!r}), source=Path({str(source)!r})).path({TOY!r})"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == -9
    assert works(model_cache.path(TOY))
    assert {entry.name for entry in tmp_path.iterdir()} == {"toy", ".lock"}


def test_offline_asks_nobody(hub, source, tmp_path):
    with pytest.raises(Mistake, match="carl setup"):
        ModelCache(tmp_path, offline=True).path(TOY)
    built = ModelCache(tmp_path, source=source, offline=True).path(TOY)
    assert ModelCache(tmp_path, offline=True).path(TOY) == built
    assert hub.served == []
    assert (source / TOY.repo / "model.safetensors").exists()


def test_a_source_with_a_bad_or_missing_file(source, tmp_path):
    model_cache, weights = (
        ModelCache(tmp_path, source=source),
        source / TOY.repo / "model.safetensors",
    )
    weights.write_bytes(weights.read_bytes()[:100_000])
    with pytest.raises(Mistake, match="not a whole someone/toy"):
        model_cache.path(TOY)
    weights.unlink()
    with pytest.raises(Mistake, match="must hold"):
        model_cache.path(TOY)
    assert [entry.name for entry in tmp_path.iterdir()] == [".lock"]


def test_a_hub_that_refuses_or_is_gone(hub, tmp_path):
    del hub.files["model.safetensors"]
    with pytest.raises(Fault, match="answered 404"):
        ModelCache(tmp_path).path(TOY)
    hub.shutdown()
    hub.server_close()
    with pytest.raises(Fault, match="check the network"):
        ModelCache(tmp_path).path(TOY)


def test_a_download_that_would_fill_the_card_is_not_begun(hub, tmp_path, monkeypatch):
    nearly_full = shutil.disk_usage(tmp_path)._replace(free=20 << 20)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: nearly_full)
    with pytest.raises(Fault, match="the disk is full"):
        ModelCache(tmp_path).path(TOY)
    assert not list(tmp_path.rglob("*.part"))


def test_a_failed_write_in_conversion_keeps_the_download(hub, tmp_path):
    (tmp_path / ".toy.download").mkdir()
    for name, content in FILES.items():
        (tmp_path / ".toy.download" / name).write_bytes(content)

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    with start_set_up(tmp_path, preexec_fn=limit, stderr=subprocess.PIPE, text=True) as set_up:
        assert f"Fault: Could not put toy in {tmp_path}: file too large." in set_up.stderr.read()
    assert not ModelCache(tmp_path).has(TOY)
    assert works(ModelCache(tmp_path).path(TOY))
    assert hub.served == []


def test_looking_at_the_cache_loads_no_heavy_library():
    code = "import sys, carl_kiosk.models.cache; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "ctranslate2", "requests"} & set(loaded)


def test_every_size_in_the_settings_is_known_and_no_other():
    assert all(whisper(size).name == f"whisper-{size}" for size in WHISPER_SIZES)
    with pytest.raises(Mistake, match="tiny, base, small"):
        whisper("huge")


def test_a_retired_model_is_removed_and_the_owners_files_are_not(source, tmp_path):
    model_cache = ModelCache(tmp_path, source=source)
    model_cache.path(TOY)
    shutil.copytree(source / TOY.repo, tmp_path / "originals")
    shutil.copytree(tmp_path / "toy", tmp_path / "backup")

    model_cache.keep_only([TOY])
    assert model_cache.has(TOY)
    model_cache.keep_only([RERANKER])
    assert sorted(path.name for path in tmp_path.iterdir()) == [".lock", "backup", "originals"]
