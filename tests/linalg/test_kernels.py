"""The vector intrinsics against NumPy, and Numba's cache."""

import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from goose_markov.linalg import simd


def run(program, **environment):
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, env=os.environ | environment)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@numba.njit
def call_each_loop(out, tensor, offsets, weights):
    simd.combine(out, 3, tensor, 5, offsets, weights, 1, 4)
    simd.combine(out, 70, tensor, 5, offsets, weights, 2, 2)
    simd.combine_few(out, 270, tensor, 5, offsets, weights, 0, 3)
    simd.transpose(out, 160, 11, tensor, 2, 13, weights[1])


@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_the_intrinsics_agree_with_numpy(precision):
    """Whole numbers, so that no rounding can excuse a difference."""
    out, tensor = np.random.default_rng(0).integers(-99, 100, (2, 300)).astype(precision)
    offsets, weights = np.array([0, 7, 100, 31, 2]), np.array([2, -3, 5, 7, 11], dtype=precision)
    truth, runs = out.copy(), tensor[5 + offsets[:, None] + np.arange(simd.GROUP)]
    truth[3 : 3 + simd.GROUP] = weights[1:4] @ runs[1:4]
    truth[70 : 70 + simd.GROUP] = 0
    truth[270 : 270 + simd.FEW] = weights[:3] @ runs[:3, : simd.FEW]
    i, j = np.indices((simd.LANES, simd.LANES))
    truth[160 + 11 * i + j] = weights[1] * tensor[2 + 13 * j + i]
    call_each_loop(out, tensor, offsets, weights)
    assert out.tolist() == truth.tolist()


def test_the_cache_follows_an_edit_to_another_file(write, tmp_path):
    header = "from goose_markov.runtime.jit import kernel\n"
    write("", "pond/__init__.py")
    write(header + "from pond import callee\n@kernel\ndef outer(): return callee.inner()", "pond/caller.py")
    write(header + "from pond.numbers import N\n@kernel\ndef inner(): return N", "pond/callee.py")
    program = f"""
import sys; sys.path.append({str(tmp_path)!r})
from pond.caller import outer
print(outer(), len(outer.stats.cache_hits))
"""
    write("N = 1", "pond/numbers.py")
    assert [run(program), run(program)] == [["1", "0"], ["1", "1"]]
    write("N = 22", "pond/numbers.py")
    assert run(program) == ["22", "0"]


CACHED = "from goose_markov.runtime.jit import kernel\n@kernel\ndef seven(): return 7"


def calling_the_kernel(folder):
    call = "from pond import seven; print(seven(), len(seven.stats.cache_hits))"
    return f"import sys; sys.path.append({str(folder)!r}); {call}"


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_cache_file_that_is_cut_short_is_made_again(write, tmp_path, pattern):
    write(CACHED, "pond.py")
    program, cache = calling_the_kernel(tmp_path), {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    run(program, **cache)
    (file,) = tmp_path.rglob(pattern)
    file.write_bytes(file.read_bytes()[:40])
    assert [run(program, **cache), run(program, **cache)] == [["7", "0"], ["7", "1"]]


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_cache_on_a_full_disk(write, tmp_path):
    write(CACHED, "pond.py")
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n"
    assert run(full + calling_the_kernel(tmp_path), NUMBA_CACHE_DIR=str(tmp_path / "cache")) == ["7", "0"]
    assert not list(tmp_path.rglob("*.nbi"))


def test_a_display_hears_of_the_compiler_in_any_thread_and_not_of_the_cache(tmp_path):
    watching = (
        "import threading; from goose_markov.runtime import compiling; heard = []\n"
        f"import sys; sys.path.insert(0, {str(tmp_path)!r}); from watched import seven\n"
        "with compiling.watched(heard.append):\n"
        "    thread = threading.Thread(target=seven); thread.start(); thread.join()\n"
        "print(*heard, 'end')"
    )
    (tmp_path / "watched.py").write_text(CACHED)
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    assert [run(watching, **cache), run(watching, **cache)] == [["True", "False", "end"], ["end"]]
