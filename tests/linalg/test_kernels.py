"""The vector intrinsics against their plain twins, the twins where intrinsics cannot run, and Numba's cache."""

import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from goose_markov.linalg import plain_loops, simd, tensor_kernel


def run(program, **environment):
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, env=os.environ | environment)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def each_loop_of(loops):
    @numba.njit
    def call(out, tensor, offsets, weights):
        loops.combine(out, 3, tensor, 5, offsets, weights, 1, 4)
        loops.combine(out, 70, tensor, 5, offsets, weights, 2, 2)
        loops.combine_few(out, 270, tensor, 5, offsets, weights, 0, 3)
        loops.add_scaled(out, 141, tensor, 17, weights[0], 19)
        loops.add_scaled(out, 100, tensor, 3, weights[2], 32)
        loops.transpose(out, 160, 11, tensor, 2, 13, weights[1])
        loops.prefetch(tensor, 10**6)

    return call


@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_the_intrinsics_agree_with_their_twins(precision):
    """Whole numbers, so that no rounding can excuse a difference."""
    rng = np.random.default_rng(0)
    before, tensor = rng.integers(-99, 100, (2, 300)).astype(precision)
    offsets, weights = np.array([0, 7, 100, 31, 2]), np.array([2, -3, 5, 7, 11], dtype=precision)
    fast, plain = before.copy(), before.copy()
    each_loop_of(simd)(fast, tensor, offsets, weights)
    each_loop_of(plain_loops)(plain, tensor, offsets, weights)
    assert fast.tolist() == plain.tolist()
    assert plain[3] == -3 * tensor[12] + 5 * tensor[105] + 7 * tensor[36]


def test_the_intrinsics_are_in_use():
    assert tensor_kernel.loops is simd


AGAINST_NUMPY = """
import numpy as np
from goose_markov.linalg import tensor, tensor_kernel

rng = np.random.default_rng(0)
terms = [(*rng.integers(0, 11, (2, order + 1, 20)), rng.integers(-9, 10, 20)) for order in range(3)]
values, image = rng.integers(0, 99, (11, 11, 11)).astype(float), np.empty(11**3)
tensor.TensorMap(11, 3, terms)(values.ravel(), image)
truth = np.zeros_like(values)
for axes in [(0,), (0, 1), (0, 2), (0, 1, 2)]:
    before, after = (np.moveaxis(each, axes, range(len(axes))) for each in (values, truth))
    for source, target, weight in zip(*(part.T for part in terms[len(axes) - 1])):
        after[tuple(target)] += weight * before[tuple(source)]
print(tensor_kernel.loops.__name__, image.any() and (image == np.moveaxis(truth, 0, -1).ravel()).all())
"""


def test_the_twins_run_without_the_jit():
    assert run(AGAINST_NUMPY, NUMBA_DISABLE_JIT="1") == [plain_loops.__name__, "True"]


def test_the_twins_run_where_llvmlite_differs(tmp_path):
    older = "import numba; from llvmlite import ir; del ir.IRBuilder.shuffle_vector"
    assert run(older + AGAINST_NUMPY, NUMBA_CACHE_DIR=str(tmp_path)) == [plain_loops.__name__, "True"]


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
