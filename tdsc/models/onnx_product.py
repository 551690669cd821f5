"""Writes the ONNX model that rounds rows of floats and multiplies them by 8-bit weights.

    bytes = QuantizeLinear(rows, scale 1, zero point 128)
    products = MatMulIntegerToFloat(bytes, weights, scales 1, zero points)

The `onnx` package could write it, but takes half a second to import. The numbers that key each
message here are its field numbers in onnx.proto.
"""

import numpy as np

INPUT = "rows"
WEIGHTS = "weights"

_FLOAT, _UINT8, _INT8 = 1, 2, 3  # TensorProto.DataType
_EXTERNAL = 1  # TensorProto.DataLocation
_IR_VERSION = 8
_MICROSOFT = "com.microsoft"
_OPERATOR_SETS = {"": 13, _MICROSOFT: 1}

_Field = int | str | bytes


def product_model(shape: tuple[int, ...], unsigned: bool) -> bytes:
    """Return the model for weights of this shape, [inputs, outputs], which it does not contain.

    The weights are int8, or if `unsigned` they are uint8 with 128 added.
    """
    factors = ["bytes", WEIGHTS, "one", "one", "middle", *(["middle"] if unsigned else [])]
    nodes = [
        _node("QuantizeLinear", [INPUT, "one", "middle"], "bytes"),
        _node("MatMulIntegerToFloat", factors, "products", _MICROSOFT),
    ]
    constants = [
        _scalar("one", _FLOAT, np.array(1, "<f4")),
        _scalar("middle", _UINT8, np.array(128, "u1")),
        _external_tensor(WEIGHTS, _UINT8 if unsigned else _INT8, shape),
    ]
    graph = _message(
        {1: nodes, 2: "product", 5: constants, 11: _floats(INPUT), 12: _floats("products")}
    )
    operator_sets = [_message({1: name, 2: version}) for name, version in _OPERATOR_SETS.items()]
    return _message({1: _IR_VERSION, 7: graph, 8: operator_sets})


def _node(operator: str, inputs: list[str], output: str, domain: str = "") -> bytes:
    """Return a NodeProto: one step of the graph."""
    return _message({1: inputs, 2: output, 4: operator, 7: domain})


def _scalar(name: str, data_type: int, value: np.ndarray) -> bytes:
    """Return a TensorProto that holds one number."""
    return _message({2: data_type, 8: name, 9: value.tobytes()})


def _external_tensor(name: str, data_type: int, shape: tuple[int, ...]) -> bytes:
    """Return a TensorProto whose values the session is given separately."""
    location = _message({1: "location", 2: name})
    return _message({1: list(shape), 2: data_type, 8: name, 13: location, 14: _EXTERNAL})


def _floats(name: str) -> bytes:
    """Return a ValueInfoProto: an input or output that is a tensor of floats, of any shape."""
    tensor_type = _message({1: _FLOAT})
    return _message({1: name, 2: _message({1: tensor_type})})


def _message(fields: dict[int, _Field | list[int] | list[str] | list[bytes]]) -> bytes:
    """Encode a Protocol Buffers message from its values by field number. A list repeats a field."""
    encoded = b""
    for number, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, int):
                encoded += _varint(number << 3) + _varint(value)
            else:
                content = value.encode() if isinstance(value, str) else value
                encoded += _varint(number << 3 | 2) + _varint(len(content)) + content
    return encoded


def _varint(number: int) -> bytes:
    """Encode a whole number in groups of 7 bits, lowest first. The eighth bit says more follow."""
    rest, lowest = divmod(number, 128)
    return bytes([lowest + 128]) + _varint(rest) if rest else bytes([lowest])
