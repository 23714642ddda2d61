import json
import os
import shutil
import unittest
from pathlib import Path
from unittest import mock

import numpy as np

import passport
from support import INPUTS, LLC, MODULE, PROGRAMS, SOURCE, run

WASTEFUL = [([[1]], [0])]


class Scores(unittest.TestCase):
    def test_is_the_compilers_score_over_stocks(self):
        passport.save_model("a model", WASTEFUL, features=["use_def_density"])
        shutil.copy(MODULE, "-a b.bc")
        with mock.patch.dict(os.environ, PASSPORT_OPTIONS="-regalloc-enable-advisor=release"):
            result = passport.score("-a b.bc", Path("a model"), flags=["-O3"])
        totals = []
        for flags in [], ["-regalloc-enable-advisor=release", "-regalloc-model=a model"]:
            lines = run(*LLC, MODULE, "-O3", "-o=out", "-passport-score=-", *flags)
            totals.append(sum(json.loads(line)["score"] for line in lines.splitlines()))
        self.assertAlmostEqual(result.total, totals[1] / totals[0])
        self.assertGreater(result.worst.ratio, result.total)
        self.assertGreater(result.total, 1)

    def test_the_headline_is_that_of_bench(self):
        passport.save_model("model", WASTEFUL, features=["use_def_density"])
        shutil.copy(MODULE, "again.bc")
        corpus = [MODULE, "again.bc", PROGRAMS / "stb_sprintf.bc"]
        result = passport.score(corpus, "model")
        run("passport", "bench", *corpus, "--configs=stock", "--no-compile-counts", "--json=out",
            "--also=own=-regalloc-enable-advisor=release -regalloc-model=model")
        self.assertAlmostEqual(result.mean,
                               json.loads(Path("out").read_text())["configurations"][1]["score"])
        self.assertNotAlmostEqual(result.mean, result.total)
        self.assertTrue(str(result).startswith(f"{result.mean:.4f} of"))

    def test_takes_corpora_commands_and_policies(self):
        run("passport", "corpus", "-o", "corpus", MODULE)
        passport.save_model("neutral", [([[0] * 16], [0])], kind="residual")
        neutral = passport.score(["corpus", SOURCE], "neutral")
        self.assertEqual({each.ratio for each in neutral.functions}, {1})
        self.assertEqual({each.module for each in neutral.functions}, {"stb_dxt", "pressure"})
        for model, advice in ((INPUTS / "policies/greedy", "eviction"),
                              (INPUTS / "policies/priority", "priority")):
            self.assertNotEqual(passport.score("corpus", model, advice=advice).total, 1)
        self.assertLess(passport.score(PROGRAMS / "stb_truetype.bc", None).total, 1)

    def test_says_where_the_heuristic_took_over(self):
        passport.save_model("vast", [(np.ones((20000, 1)), np.ones(20000)),
                                     (np.ones((1, 20000)), [0])], features=["mask"])
        for corpus in MODULE, SOURCE:
            result = passport.score(corpus, "vast")
            self.assertIn("the budget for this function is spent",
                          [each.fallback for each in result.functions])
            self.assertRegex(str(result), "the heuristic took over in [1-9]")

    def test_names_the_cause(self):
        for cause, corpus, model in (("cannot load 'gone'", MODULE, "gone"),
                                     ("'gone.bc': No such file", "gone.bc", None),
                                     ("no modules", [], None)):
            with self.assertRaisesRegex(passport.Error, cause):
                passport.score(corpus, model)


unittest.main()
