import os
import sys
import unittest
from pathlib import Path

import numpy as np

import passport
from support import INPUTS, LLC, MODULE, compile_with, run

random = np.random.default_rng(0)
FEATURES = ["use_def_density", "is_hint", "progress"]
# Eighths, which every type of float holds, and with which few sums are rounded.
LAYERS = [(random.integers(1, 9, (4, 3)) / 8, random.integers(-2, 3, 4) / 8),
          (random.integers(-8, 0, (1, 4)) / 8, np.zeros(1))]


class Arrays(unittest.TestCase):
    def test_the_compiler_evaluates_what_was_saved(self):
        passport.save_model("model", LAYERS, features=FEATURES)
        run(*LLC, MODULE, "-filetype=null", "-regalloc-enable-advisor=development",
            "-regalloc-model=model", "-regalloc-training-log=log")
        function = next(passport.read_log("log"))
        (first, bias), (last, _) = LAYERS
        hidden = np.maximum(passport.columns(function.features, FEATURES) @ first.T + bias, 0)
        scores = np.where(function.features["mask"], hidden @ last[0], -np.inf)
        chosen = scores[np.arange(len(scores)), function.advice]
        np.testing.assert_allclose(chosen, scores.max(axis=1), atol=1e-5)
        self.assertGreater(len(set(function.advice)), 2)

    def test_a_loaded_model_saves_to_the_same_code(self):
        for path in (INPUTS.parents[1] / "models/default.safetensors",
                     INPUTS / "version-1/mlgo.safetensors"):
            model = passport.load_model(path)
            passport.save_model("again", **vars(model))
            self.assertEqual(compile_with("again"), compile_with(path))
            (model.choice or model.eviction)[-1][0][:] *= -1
            passport.save_model("edited", **vars(model))
            self.assertNotEqual(compile_with("edited"), compile_with(path))
        for contents in b"", b"text", Path("again").read_bytes()[:-4]:
            Path("bad").write_bytes(contents)
            with self.assertRaisesRegex(passport.Error, "'bad' is not a model file"):
                passport.load_model("bad")

    def test_a_refusal_keeps_the_old_file(self):
        Path("kept").write_text("old")
        for cause, arguments in (
            ("no network", {}),
            (r"must be \[N, 21\]", {"eviction": LAYERS}),
            ("one output", {"eviction": LAYERS[:1], "features": FEATURES}),
            ("'is_hnit' is unknown", {"eviction": LAYERS, "features": ["is_hnit"]}),
            ("holds NaN, or a value beyond", {"priority": [([[1e39, 0, 0]], [0])]}),
            ("a list for 'evict'", {"eviction": LAYERS, "features": {"evict": FEATURES}}),
            ("not one string", {"eviction": LAYERS, "features": "mask"}),
            ("not a pair", {"eviction": LAYERS[0], "features": FEATURES}),
            ("only a residual", {"callee_saved_cost": [1]}),
        ):
            with self.assertRaisesRegex(passport.Error, cause):
                passport.save_model("kept", **arguments)
        self.assertEqual(Path("kept").read_text(), "old")
        self.assertFalse([name for name in os.listdir() if name.startswith(".")])

    def test_import_needs_only_numpy(self):
        loaded = run(sys.executable, "-c", "import passport, sys; print(*sys.modules)").split()
        self.assertFalse({b"torch", b"gymnasium", b"safetensors"} & set(loaded))


class Torch(unittest.TestCase):
    def test_a_sequential_is_its_layers(self):
        import torch
        from torch import nn
        network = nn.Sequential(nn.Sequential(nn.Linear(3, 4), nn.ReLU()), nn.Dropout(),
                                nn.Linear(4, 1, bias=False))
        for tensor, values in zip(network.parameters(), [*LAYERS[0], LAYERS[1][0]]):
            tensor.data = torch.tensor(values)
        passport.save_model("arrays", LAYERS, features=FEATURES)
        passport.save_model("torch", network.bfloat16(), features=FEATURES)
        self.assertEqual(compile_with("torch"), compile_with("arrays"))

        linear = nn.Linear(1, 1)
        for wrong in (linear, nn.Sequential(linear, nn.Tanh(), linear),
                      nn.Sequential(linear, linear), nn.Sequential(linear, nn.ReLU())):
            with self.assertRaisesRegex(passport.Error, "not:? Linear"):
                passport.save_model("wrong", wrong, features=["mask"])


class Files(unittest.TestCase):
    def test_every_type_of_float_and_gaps_in_the_numbers(self):
        passport.save_model("plain", LAYERS, features=FEATURES)
        encodings = {"F16": lambda x: x.astype("<f2"), "F64": lambda x: x.astype("<f8"),
                     "BF16": lambda x: (x.astype("<f4").view("<u4") >> 16).astype("<u2")}
        for dtype, encode in encodings.items():
            tensors = {f"eviction.{number}.{part}": encode(values)
                       for number, layer in zip((2, 10), LAYERS)
                       for part, values in zip(("weight", "bias"), layer)}
            contents = passport.models.serialise_plainly(tensors, {
                "format": "passport-model", "version": "1", "kind": "mlgo", "targets": "any",
                "eviction.features": ",".join(FEATURES)})
            end = 8 + int.from_bytes(contents[:8], "little")
            header = contents[8:end].replace(b"F32", dtype.encode())
            Path(dtype).write_bytes(len(header).to_bytes(8, "little") + header + contents[end:])
            self.assertEqual(compile_with(dtype), compile_with("plain"), dtype)


if __name__ == "__main__":
    unittest.main()
