"""Metal's types, and C++'s rules for the type of a result."""

from __future__ import annotations

from dataclasses import dataclass, replace

from .tokens import Refusal


@dataclass(frozen=True)
class Type:
    # bool, int, uint, float, pointer, array, struct or void; `opaque` is a type that only Slang
    # knows, and `parameter` a template's that is yet to be deduced.
    kind: str
    name: str = ""  # in Slang; of a vector, its components'
    bits: int = 0
    lanes: int = 1
    target: Type | None = None  # what a pointer points to, or an array holds
    count: int = 0
    fields: tuple[tuple[str, str, Type], ...] = ()  # the user's name, Slang's, and the type

    @property
    def is_number(self) -> bool:
        return self.bits > 0

    @property
    def is_integer(self) -> bool:
        return self.kind in ("bool", "int", "uint")

    @property
    def is_matrix(self) -> bool:
        return self.kind == "opaque" and self.name in MATRICES

    @property
    def row(self) -> Type:
        """What indexing a matrix gives, which Metal calls a column."""
        return NAMED[self.name[:-3]].vector(int(self.name[-1]))

    @property
    def scalar(self) -> Type:
        return self.vector(1)

    def vector(self, lanes: int) -> Type:
        return self if lanes == self.lanes else replace(self, lanes=lanes)

    @property
    def element(self) -> Type:
        """Arrays are flattened, so that a pointer into one is a single offset."""
        return self.target.element if self.kind == "array" and self.target else self

    @property
    def elements(self) -> int:
        return self.count * self.target.elements if self.kind == "array" and self.target else 1

    def __str__(self) -> str:
        if self.target:
            return f"{self.target}*" if self.kind == "pointer" else f"{self.target}[{self.count}]"
        return self.name if self.lanes == 1 else f"{self.name}{self.lanes}"

    def declare(self, name: str) -> str:
        if self.kind == "array":
            return f"{self.element} {name}[{self.elements}]"
        if self.kind == "pointer":
            return f"int {name}"
        return f"{self} {name}" if self.name else f"var {name}"


BOOL = Type("bool", "bool", 8)
INT = Type("int", "int", 32)
UINT = Type("uint", "uint", 32)
LONG = Type("int", "int64_t", 64)
ULONG = Type("uint", "uint64_t", 64)
HALF = Type("float", "half", 16)
FLOAT = Type("float", "float", 32)
DOUBLE = Type("float", "double", 64)
VOID = Type("void", "void")
UNKNOWN = Type("opaque")
AUTO = Type("parameter")
VOTE = Type("opaque", "simd_vote")

OF_DTYPE = {
    **{f"{k}{n}": Type(k, f"{k}{n}_t", n) for k in ("int", "uint") for n in (8, 16, 64)},
    **{"bool": BOOL, "int32": INT, "uint32": UINT},
    **{"float16": HALF, "float32": FLOAT, "float64": DOUBLE},
}

_SCALARS = {
    **{f"{name}_t": type_ for name, type_ in OF_DTYPE.items() if name != "bool"},
    **{"char": OF_DTYPE["int8"], "short": OF_DTYPE["int16"], "int": INT, "long": LONG},
    **{"uchar": OF_DTYPE["uint8"], "ushort": OF_DTYPE["uint16"], "uint": UINT, "ulong": ULONG},
    **{"bool": BOOL, "half": HALF, "float": FLOAT, "double": DOUBLE},
}
MATRICES = {f"{name}{m}x{n}" for name in ("half", "float") for m in "234" for n in "234"}
NAMED = {
    **_SCALARS,
    **{name: Type("opaque", name) for name in MATRICES},
    **{f"{name}{n}": type_.vector(n) for name, type_ in _SCALARS.items() for n in (2, 3, 4)},
    **{f"atomic_{name}": _SCALARS[name] for name in ("int", "uint", "ulong", "float")},
    **{"size_t": ULONG, "ptrdiff_t": LONG, "void": VOID, "auto": AUTO, "simd_vote": VOTE},
}


def pointer_to(target: Type) -> Type:
    return Type("pointer", target=target)


def promoted(type_: Type) -> Type:
    """As in Metal, vectors are not promoted."""
    return INT if type_.is_integer and type_.bits < 32 and type_.lanes == 1 else type_


def common(left: Type, right: Type) -> Type:
    """The usual arithmetic conversions. A scalar takes the type of a vector beside it."""
    if not (left.is_number and right.is_number):
        if left.is_matrix or right.is_matrix:
            return left if left.is_matrix else right
        if "opaque" in (left.kind, right.kind):
            return UNKNOWN
        raise Refusal(f"there is no arithmetic between `{left}` and `{right}`")
    if left.lanes > 1 and right.lanes > 1 and left != right:
        raise Refusal(f"`{left}` and `{right}` do not mix; convert one of them")
    if left.lanes != right.lanes:
        vector, scalar = (left, right) if left.lanes > 1 else (right, left)
        if scalar.kind == "float" and vector.kind != "float":
            raise Refusal(f"`{left}` and `{right}` do not mix; convert one of them")
        return vector
    return max(
        promoted(left), promoted(right), key=lambda t: (t.kind == "float", t.bits, t.kind == "uint")
    )


def size_of(type_: Type) -> int:
    element = type_.element
    if not element.is_number:
        raise Refusal(f"the size of `{type_}` is not known")
    return element.bits // 8 * (4 if element.lanes == 3 else element.lanes) * type_.elements
