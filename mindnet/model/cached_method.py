"""A cache for a method's results that lives as long as the object."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def cached_method(method: F) -> F:
    """Decorates a method to cache its results per instance. `functools.cache` would keep every instance alive."""
    attribute = f"_results_of_{method.__name__}"

    @wraps(method)
    def cached(self: object, *arguments: object, **named: object) -> Any:
        # Not through `__dict__`, which would slow down the object's other attributes.
        if (results := getattr(self, attribute, None)) is None:
            setattr(self, attribute, results := {})
        key = (*arguments, *named.items()) if named else arguments
        if (result := results.get(key, ...)) is ...:
            result = results[key] = method(self, *arguments, **named)
        return result

    return cast(F, cached)
