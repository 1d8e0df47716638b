"""The tiling key, and the branches that test it."""

from hwmodel.frontends.ascendc.building.operators.macros import KEY_MARK
from hwmodel.frontends.ascendc.building.operators.source import Source
from hwmodel.frontends.ascendc.building.refusals import missing_macro

_MOST_LISTED = 12


def settle_key(source: Source, key: int | None) -> None:
    """An operator has a kernel only for the keys that it lists, so any other is a mistake."""
    places = sorted(source.places("TILING_KEY_VAR") + source.places(KEY_MARK))
    if not places:
        return
    tests = {at: _tested(source, at) for at in places}
    keys = {each for tested in tests.values() for each in tested}
    listed = [str(each) for each in sorted(each for each in keys if each is not None)]
    listed[_MOST_LISTED:] = ["..."] * (len(listed) > _MOST_LISTED)
    choices = f"; the source has branches for {', '.join(listed)}" * bool(listed)
    if key is None:
        raise source.error(places[0], missing_macro("TILING_KEY_VAR") + choices)
    if key not in keys and None not in keys and not _has_an_else(source, set(places)):
        raise source.error(places[0], f"no branch takes the tiling key {key}{choices}")
    for at in source.places("TILING_KEY_VAR"):  # the key came from the name of a template's instance
        source[at].output = f"{key}UL"


def _tested(source: Source, at: int) -> list[int | None]:
    """The keys that TILING_KEY_IS or TILING_KEY_LIST compares it with. Any other use gives None."""
    first, last = (at - 1, source.partner(at - 1)) if source.text(at) == KEY_MARK else (at, at)
    if source.text(first - 2) == "isAnyKey":
        return [source.integer(span) for span in source.use(first - 2).arguments[1:]]
    is_compared = source.text(first - 1) == "(" and source.text(last + 1) == "==" and source.text(first - 2) != "!"
    return [source.integer(range(last + 2, source.partner(first - 1))) if is_compared else None]


def _has_an_else(source: Source, places: set[int]) -> bool:
    """Whether something runs when a test of the key fails, other than a further test."""

    def tests_the_key(start: int) -> bool:
        opening = _condition(source, start)
        return source.text(start) == "if" and not places.isdisjoint(range(opening, source.partner(opening)))

    for start in filter(tests_the_key, source.places("if")):
        body = source.partner(_condition(source, start)) + 1
        ends = (each for each in source.outermost(body) if source.text(each) in ("{", ";"))
        end = source.partner(next(ends, body))
        if source.text(end + 1) == "else" and not tests_the_key(end + 2):
            return True
    return False


def _condition(source: Source, start: int) -> int:
    return start + 1 + (source.text(start + 1) == "constexpr")
