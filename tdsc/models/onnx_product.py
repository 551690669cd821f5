"""Writes the ONNX model that rounds rows of floats and multiplies them by 8-bit weights."""

from onnx import TensorProto, parser

WEIGHTS = "weights"


def product_model(shape: tuple[int, ...], unsigned: bool) -> bytes:
    """Return the model for weights of this shape, [inputs, outputs], which it does not contain.

    The weights are int8, or if `unsigned` they are uint8 with 128 added.
    """
    zero_points = "middle, middle" if unsigned else "middle"
    model = parser.parse_model(f"""
        <ir_version: 8, opset_import: ["": 13, "com.microsoft": 1]>
        product (float[N, I] rows) => (float[N, O] products)
        <float one = {{1}}, uint8 middle = {{128}}>
        {{
            bytes = QuantizeLinear(rows, one, middle)
            products = com.microsoft.MatMulIntegerToFloat(bytes, {WEIGHTS}, one, one, {zero_points})
        }}
    """)
    model.graph.initializer.add(
        name=WEIGHTS,
        dims=shape,
        data_type=TensorProto.UINT8 if unsigned else TensorProto.INT8,
        data_location=TensorProto.EXTERNAL,
        external_data=[{"key": "location", "value": WEIGHTS}],
    )
    return model.SerializeToString()
