import gc
import os
import signal
import subprocess
import sys
import time
import unittest
import warnings
from pathlib import Path

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env

import passport
from passport.env import EvictionEnv
from support import MODULE, SMALL, SOURCE, run


def find_children(parent):
    return [int(pid) for path in Path(f"/proc/{parent}/task").glob("*/children")
            for pid in path.read_text().split()]


def has_ended(pid):
    for _ in range(6000):
        try:
            if ") Z " in Path(f"/proc/{pid}/stat").read_text():
                return True
        except (FileNotFoundError, ProcessLookupError):
            return True
        time.sleep(0.01)
    return False


class Environment(unittest.TestCase):
    def test_passes_gymnasiums_check(self):
        run("passport", "corpus", "-o", "corpus", MODULE)
        for corpus in [MODULE, SMALL], "corpus", SOURCE:
            with gymnasium.make("passport/Eviction-v0", corpus=corpus) as env:
                with warnings.catch_warnings():
                    warnings.simplefilter("error")
                    check_env(env.unwrapped)

    def test_rewards_are_the_scores_of_the_same_policy(self):
        passport.save_model("model", [([[-1]], [0])], features=["use_def_density"])
        # This keeps the model within its budget, which the environment does not have.
        flags = ["-mlregalloc-max-eviction-count=0"]
        for corpus in MODULE, SMALL, SOURCE:
            wanted = [(each.function, 1 - each.ratio)
                      for each in passport.score(corpus, "model", flags=flags).functions]
            rewards = []
            with EvictionEnv(corpus, flags=flags) as env:
                while len(rewards) < 2 * len(wanted):
                    seen, info = env.reset()
                    ended = False
                    while not ended:
                        self.assertIn(seen, env.observation_space)
                        np.testing.assert_equal(info["action_mask"], env.action_masks())
                        action = np.where(seen["mask"], seen["use_def_density"], 2).argmin()
                        seen, reward, ended, _, info = env.step(action)
                        self.assertFalse(info["replaced"] or (reward and not ended))
                    rewards.append((info["function"], reward))
            self.assertLessEqual(set(rewards), set(wanted))
            self.assertLessEqual({each for each in wanted if each[1]}, set(rewards))
            self.assertTrue(corpus != MODULE or any(reward for _, reward in rewards))

    def test_reset_goes_where_its_options_say(self):
        with EvictionEnv([MODULE, SMALL]) as env:
            first = env.reset(seed=0)[1]
            second = env.reset()[1]
            for place in second, first, first:
                wanted = {key: place[key] for key in ("module", "function")}
                self.assertLessEqual(wanted.items(), env.reset(options=wanted)[1].items())
            for options, cause in ({"function": "none"}, "no function"), ({"modul": 1}, "'modul'"):
                with self.assertRaisesRegex(passport.Error, cause):
                    env.reset(options=options)

    def test_misuse(self):
        with EvictionEnv(MODULE) as env:
            with self.assertRaisesRegex(passport.Error, "call reset"):
                env.step(0)
            _, first = env.reset(seed=0)
            with self.assertRaisesRegex(passport.Error, "not a column"):
                env.step(33)
            self.assertTrue(env.step(first["action_mask"].argmin())[4]["replaced"])
            self.assertEqual(env.step(True)[1], 0)
            self.assertNotEqual(env.reset()[1]["function"], first["function"])
            self.assertEqual(env.reset(seed=0)[1]["function"], first["function"])
        with self.assertRaisesRegex(passport.Error, "nothing is evicted"):
            EvictionEnv(MODULE, flags=["-O0"]).reset()

    def test_a_compiler_that_dies_is_an_error_and_the_next_episode_starts(self):
        with EvictionEnv(MODULE) as env:
            env.reset()
            os.kill(*find_children(os.getpid()), signal.SIGKILL)
            with self.assertRaisesRegex(passport.Error, "stb_dxt.bc': .*status -9"):
                env.step(32)
            self.assertIn("mask", env.reset()[0])

    def test_leaves_no_process(self):
        for end in EvictionEnv.close, lambda env: None:
            env = EvictionEnv(SOURCE)
            env.reset()
            driver, = find_children(os.getpid())
            compiler, = find_children(driver)
            end(env)
            del env
            gc.collect()
            self.assertEqual(find_children(os.getpid()), [])
            self.assertTrue(has_ended(compiler))

        program = f"from passport.env import *; e = EvictionEnv('{MODULE}'); e.reset(); input(1)"
        with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, env=os.environ | {"TMPDIR": "."}) as host:
            host.stdout.read(1)
            compiler, = find_children(host.pid)
            host.kill()
        self.assertTrue(has_ended(compiler))


unittest.main()
