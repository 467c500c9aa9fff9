"""GLSL's literals, operators and built-in functions, as Godot accepts them."""

import struct
from collections.abc import Sequence

from wgtoon.exporters.godot.language.types import (
    Types,
    Value,
    scalar_of,
    shape_of,
    size_of,
    vector,
)

_GIVE_BOOL = ("==", "!=", "<", ">", "<=", ">=", "&&", "||")
_COMPARISONS = "equal notEqual lessThan lessThanEqual greaterThan greaterThanEqual isnan isinf"
# What the built-in functions return. All others return the type of their widest argument.
_RESULTS = {
    **dict.fromkeys(("dot", "length", "distance", "determinant"), "float"),
    **dict.fromkeys(("any", "all"), "bool"),
    "textureSize": "ivec2",
}
_RESULT_SCALARS = {
    **dict.fromkeys(_COMPARISONS.split(), "bool"),
    **dict.fromkeys(("floatBitsToInt", "bitCount", "findLSB", "findMSB"), "int"),
    **dict.fromkeys(("intBitsToFloat", "uintBitsToFloat"), "float"),
    "floatBitsToUint": "uint",
}
_DECIMALS_KEPT = 14


def literal(token: str) -> Value:
    if token.endswith("u"):
        return Value(token, "uint")
    if token.isdigit():
        return Value(token, "int")
    bits = struct.pack("<f", float(token))
    if struct.pack("<f", round(float(token), _DECIMALS_KEPT)) == bits:
        return Value(token, "float")
    return Value(f"uintBitsToFloat({int.from_bytes(bits, 'little')}u /* {token} */)", "float")


def binary(types: Types, left: Value, operator: str, right: Value) -> Value:
    type = _result_of(types, left.type, operator, right.type)
    if left.type in types.arrays or right.type in types.arrays:
        return types.narrowed(f"{types.widened(left)} {operator} {types.widened(right)}", type)
    if operator == "%" and scalar_of(type) == "int":  # GLSL leaves negative operands undefined.
        return Value(f"({left.text} - {left.text} / {right.text} * {right.text})", type)
    if operator in ("<<", ">>") and right.type != type:  # Godot wants both sides alike.
        right = Value(f"{type}({right.text})", type)
    return Value(f"{left.text} {operator} {right.text}", type)


def built_in(types: Types, name: str, arguments: Sequence[Value]) -> Value:
    widest = max((each.type for each in arguments), key=size_of)
    if name == "transpose" and (shape := shape_of(widest)) and widest in types.arrays:
        return types.narrowed(
            f"transpose({types.widened(arguments[0])})", types.matrix(*shape[::-1])
        )
    if name == "mix" and scalar_of(widest) != "float":  # Godot selects only among floats.
        first, second, choice = (each.text for each in arguments)
        parts = (
            f"{choice}.{at} ? {second}.{at} : {first}.{at}" for at in "xyzw"[: size_of(widest)]
        )
        return Value(f"{widest}({', '.join(parts)})", widest)
    text = f"{name}({', '.join(each.text for each in arguments)})"
    if name in _RESULTS:
        return Value(text, _RESULTS[name])
    if name.startswith("pack"):
        return Value(text, "uint")
    if name.startswith(("unpack", "tex")):
        return Value(text, "vec2" if name.endswith("2x16") else "vec4")
    scalar = _RESULT_SCALARS.get(name)
    return Value(text, vector(scalar, size_of(widest)) if scalar else widest)


def _result_of(types: Types, left: str, operator: str, right: str) -> str:
    first, second = shape_of(left), shape_of(right)
    if operator in _GIVE_BOOL:
        return "bool"
    if operator == "*" and first and second:
        return types.matrix(second[0], first[1])
    if first:
        return left if size_of(right) == 1 else f"vec{first[1]}"
    if second:
        return right if size_of(left) == 1 else f"vec{second[0]}"
    return max(left, right, key=size_of)
