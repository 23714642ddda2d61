import subprocess
import sys
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
import safetensors
import safetensors.numpy

import passport
from support import INPUTS, LLC, SMALL, run
from test_models import FEATURES, LAYERS


def is_loaded(path):
    return not subprocess.run([*LLC, SMALL, "-filetype=null", "-regalloc-enable-advisor=release",
                               f"-regalloc-model={path}"], stderr=subprocess.DEVNULL).returncode


class Library(unittest.TestCase):
    def test_writes_where_it_is_installed(self):
        with mock.patch("safetensors.numpy.save", wraps=safetensors.numpy.save) as save:
            passport.save_model("theirs", LAYERS, features=FEATURES)
        save.assert_called_once()
        with mock.patch.dict(sys.modules, {"safetensors.numpy": None}):
            passport.save_model("ours", LAYERS, features=FEATURES)
        np.testing.assert_equal(*map(safetensors.numpy.load_file, ("ours", "theirs")))

    def test_reads_the_embedded_model(self):
        self.assertIn("callee_saved_cost",
                      safetensors.numpy.load_file(INPUTS / "../../models/default.safetensors"))

    def test_refuses_what_passport_does(self):
        passport.save_model("good", LAYERS, features=FEATURES)
        self.assertTrue(is_loaded("good"))
        run(sys.executable, INPUTS / "../Tools/break_model.py", "good", "broken")
        for name in "short", "trailing", "overlap", "gap", "shape":
            self.assertFalse(is_loaded(f"broken/{name}"), name)
            with self.assertRaises(safetensors.SafetensorError, msg=name):
                safetensors.deserialize(Path(f"broken/{name}").read_bytes())


unittest.main()
