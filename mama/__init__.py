"""Decision memory for Claude Code. `Memory` and `Record` are public; all else is internal."""

__all__ = ["Memory", "Record"]

# Every hook imports this package, so it imports nothing until asked, not even typing.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from mama.memory import Memory
    from mama.records import Record
else:

    def __getattr__(name: str) -> type:
        if name not in __all__:
            raise AttributeError(f"module 'mama' has no attribute {name!r}")
        from mama import memory

        return getattr(memory, name)
