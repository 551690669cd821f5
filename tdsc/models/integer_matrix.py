"""Exact products of 8-bit inputs and 8-bit weights: by ONNX Runtime on a CPU, in floats elsewhere.

Both ways give the same bits, so it does not matter to a score which of them ran.
"""

import os
from importlib.util import find_spec
from threading import Lock
from typing import Any

import numpy as np
import torch
from torch import Tensor

HAS_ONNX_RUNTIME = find_spec("onnxruntime") is not None
"""A machine that only runs networks on its GPU may lack it."""
LARGEST_WEIGHT = 63
"""AVX2's quickest kernel adds two products of a byte and a weight in 16 bits, which ±63 fits."""
TERMS_IN_AN_EXACT_FLOAT_SUM = 1024
"""So many products of two int8 values add up to 2**24 at most, up to which a float is exact."""


class IntegerMatrix:
    """A layer's int8 weights, [outputs, inputs], held once, wherever they were last used.

    The first product on a CPU hands them to ONNX Runtime, which lays them out for its kernel.
    Threads may multiply at the same time.
    """

    def __init__(self, codes: Tensor) -> None:
        self.shape = codes.shape
        self._holder: Any = codes  # a tensor, or the session of ONNX Runtime that has taken it over
        self._lock = Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        """Copy and pickle the matrix as its weights, since a session can do neither."""
        return IntegerMatrix, (self.codes(),)

    def codes(self) -> Tensor:
        """Return the weights as int8. A session gives them back as its product with an identity."""
        holder = self._holder
        if isinstance(holder, Tensor):
            return holder
        return _run(holder, torch.eye(self.shape[1])).to(torch.int8).T.contiguous()

    def multiply(self, rows: Tensor) -> Tensor:
        """Round floats within ±127 to whole numbers, and multiply each row by the weights.

        From [N, inputs] it returns the sums as floats, [N, outputs].
        """
        if not (rows.is_cpu and HAS_ONNX_RUNTIME):
            self._holder = codes = self.codes().to(rows.device)
            return _products_in_floats(rows.round(), codes)
        with self._lock:
            if isinstance(self._holder, Tensor):
                self._holder = _start_session(self._holder)
            session = self._holder
        return _run(session, rows)


def _start_session(codes: Tensor) -> Any:
    """Return a session of ONNX Runtime that multiplies by its own copy of these weights."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or it reports to Microsoft, from its import on
    import onnxruntime  # type: ignore[import-untyped]

    from tdsc.models.onnx_product import WEIGHTS, product_model

    onnxruntime.disable_telemetry_events()  # for builds on Windows, which ignore that variable
    weights = codes.T.contiguous().numpy(force=True)
    if weights.min() < -LARGEST_WEIGHT or weights.max() > LARGEST_WEIGHT:
        # Bundles of format 3 reach ±127. The kernel for unsigned weights is slower but cannot clip.
        weights = (weights.astype(np.int16) + 128).astype(np.uint8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # each layer would start a pool of threads
    options.enable_cpu_mem_arena = False  # each layer would keep the memory of its largest output
    options.enable_mem_pattern = False  # and a plan for each number of rows that it has seen
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # Weights inside the model would stay in memory twice, as a session keeps its model's bytes.
    weights_value = onnxruntime.OrtValue.ortvalue_from_numpy(weights)
    options.add_external_initializers([WEIGHTS], [weights_value])
    model = product_model(weights.shape, unsigned=weights.dtype == np.uint8)
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _run(session: Any, rows: Tensor) -> Tensor:
    """Run a session on rows of floats. Neither they nor its output are copied."""
    (products,) = session.run(None, {"rows": rows.numpy(force=True)})
    return torch.from_numpy(products)


def _products_in_floats(rows: Tensor, codes: Tensor) -> Tensor:
    """Multiply whole numbers by int8 weights, in slices whose sums are exact in any order.

    A GPU may use TF32 for this product alone, as its 11 bits hold every operand exactly.
    """
    row_slices = rows.split(TERMS_IN_AN_EXACT_FLOAT_SUM, dim=1)
    weight_slices = codes.float().T.split(TERMS_IN_AN_EXACT_FLOAT_SUM)
    allowed_before = torch.backends.cuda.matmul.allow_tf32
    torch.backends.cuda.matmul.allow_tf32 = allowed_before or rows.is_cuda
    try:
        with torch.autocast(rows.device.type, enabled=False):
            first, *others = map(torch.mm, row_slices, weight_slices)
    finally:
        torch.backends.cuda.matmul.allow_tf32 = allowed_before
    if not others:
        return first
    return sum((other.int() for other in others), first.int()).float()
