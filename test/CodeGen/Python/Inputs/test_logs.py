import json
import re
import shutil
import sys
import unittest
from pathlib import Path
from unittest import mock

import numpy as np

import passport
from support import INPUTS, LLC, MODULE, run


def record(number, value, reward=0.0):
    return (b'{"observation":%d}\n' % number + value + b'\n{"outcome":%d}\n' % number
            + np.float32(reward).tobytes() + b"\n")


HEADER = json.dumps({
    "features": [{"name": "text", "type": "uint8_t", "shape": [1, 16]},
                 {"name": "decision", "type": "int32_t", "shape": [1]}],
    "score": {"name": "reward", "type": "float", "shape": [1]}}).encode() + b"\n"
# A tensor's bytes may be anything, even what comes between tensors.
MIMIC = b'\n{"context":""}\n'


def make_log(counts):
    return HEADER + b"".join(
        b'{"context":"f\\u00e9"}\n' + b"".join(
            record(i, MIMIC + np.int32(i).tobytes(), count * (i == count - 1))
            for i in range(count))
        for count in counts)


def read(contents):
    Path("log").write_bytes(contents)
    return list(passport.read_log("log"))


class Corpora(unittest.TestCase):
    def test_has_each_modules_log_and_the_residual_features(self):
        run(*LLC, MODULE, "-filetype=null", "-regalloc-enable-advisor=development",
            "-regalloc-training-log=plain")
        plain = list(passport.read_log("plain"))
        for name in "a.bc", "b.bc", "c.bc":
            shutil.copy(MODULE, name)
        logs = list(passport.collect_logs(["a.bc", "b.bc", "c.bc"], jobs=2))
        self.assertEqual([each.module[0] for each in logs], sorted("abc" * len(plain)))
        for own, other in zip(logs, plain * 3):
            for name, values in other.features.items():
                np.testing.assert_array_equal(own.features[name], values)
            np.testing.assert_array_equal(own.advice, other.advice)
            self.assertEqual(set(own.features["function.is_x86_64"].flat), {1})
            self.assertEqual(set(own.features["range.is_candidate"].argmax(axis=1)), {32})
            has_rival = (own.features["mask"] == 1) & (own.features["is_free"] == 0)
            self.assertTrue((own.features["range.log_operands"][has_rival] > 0).all())

    def test_a_range_is_the_one_that_llvm_describes(self):
        for each in passport.collect_logs(MODULE, advice="priority"):
            instructions = each.features["li_size"] // 16
            np.testing.assert_allclose(each.features["range.log_size"], np.log2(1 + instructions),
                                       atol=0.09)
        self.assertGreater(each.advice.size, 0)

    def test_names_the_cause(self):
        with self.assertRaisesRegex(passport.Error, "cannot load 'gone'"):
            list(passport.collect_logs(MODULE, "gone"))


class Logs(unittest.TestCase):
    def test_agrees_with_the_independent_reader(self):
        run(*LLC, MODULE, "-filetype=null", "-regalloc-enable-advisor=development",
            "-regalloc-training-log=evict", "-regalloc-priority-training-log=priority")
        for log, names, row in (("evict", passport.EVICTION_FEATURES, (33,)),
                                ("priority", passport.PRIORITY_FEATURES, (1,))):
            functions = list(passport.read_log(Path(log)))
            theirs = run(sys.executable, INPUTS / "../Tools/read_log.py", log).decode()
            self.assertGreater(len(functions), 1)
            self.assertEqual(re.findall(".*reward .*", theirs), [
                f'"{f.name}": {len(f.advice)} decisions, reward {f.reward:g}, first {f.advice[0]:g}'
                for f in functions])
            self.assertEqual(tuple(functions[0].features), names)
            self.assertEqual(functions[0].features[names[0]].shape, functions[0].advice.shape + row)

    def test_any_chunks_give_the_same(self):
        counts = [1, 0, 9, 10, 11, 0, 1001, 100]
        for chunk in 1, 7, 61, 4096, 1 << 20:
            with mock.patch("passport.logs.CHUNK", chunk):
                functions = read(make_log(counts) + make_log([3]))
            self.assertEqual([(f.name, f.advice.tolist(), f.reward) for f in functions],
                             [("fé", list(range(n)), n) for n in [*counts, 3] if n])
            self.assertEqual(functions[-1].features["text"].tobytes(), MIMIC * 3)

    def test_streams(self):
        Path("log").write_bytes(make_log([2, 2]) + b"rubbish")
        self.assertEqual(next(passport.read_log("log")).reward, 2)

    def test_a_cut_is_an_error_unless_it_is_between_records(self):
        whole = make_log([3])
        start = whole.index(b'{"observation"')
        for size in range(start + 1, len(whole)):
            if (size - start) % len(record(0, bytes(20))):
                with self.assertRaisesRegex(passport.Error, "'log': .*cut short", msg=size):
                    read(whole[:size])

    def test_a_cut_before_a_functions_score_is_an_error(self):
        with self.assertRaisesRegex(passport.Error, "cut short before the score"):
            read(make_log([3])[:-len(record(2, bytes(20)))])
        run(*LLC, MODULE, "-filetype=null", "-regalloc-enable-priority-advisor=development",
            "-regalloc-priority-training-log=priority")
        whole = Path("priority").read_bytes()
        with self.assertRaisesRegex(passport.Error, "cut short before the score"):
            read(whole[:whole.rindex(b'{"observation"')])

    def test_names_the_cause(self):
        whole = make_log([12])
        for contents, cause in (
            (b"", "empty"), (b"BC\xc0\xde", "not the header"), (b"[]\n", "not the header"),
            (whole.replace(b"\n", b"\r\n"), "CRLF"),
            (whole.replace(b"[1, 16]", b"[1e9, 1e9]"), "not the header"),
            (whole.replace(b'"score"', b'"advice"'), "no rewards"),
            (whole.replace(b":11}", b":12}"), "corrupt"),
            (whole.replace(record(4, MIMIC + bytes([4, 0, 0, 0])), b""), "corrupt"),
        ):
            with self.assertRaisesRegex(passport.Error, cause):
                read(contents)


unittest.main()
