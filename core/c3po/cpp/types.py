"""C++ types, as far as translation needs them."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Type:
    """A type without `const`, `&` or `std::`, and with aliases resolved.

    `name` is a built-in type in one spelling ("int", "long long", "unsigned", "size_t", "double"), a library or
    user type ("string", "vector", "Point") with its template types in `args`, or one of these:

    - "[]", a C array, and "*", a pointer: `args` is the element
    - "iterator": `args` is the element
    - "function": `args` is the result, then the parameters
    - "type", for a name that is itself a type: `args` is the type that it names
    - "", for a name that exists but whose type is not known
    """

    name: str
    args: tuple["Type", ...] = ()


UNKNOWN = Type("")
