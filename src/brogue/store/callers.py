"""Whether two ways of writing a caller mean the same one."""

import re
from urllib.parse import unquote

from phonenumbers import MatchType, is_number_match

_ADDRESS = re.compile(r"(?:sips?:|tel:)?([^@;>]*)(?:;[^@>]*)?(?:@([^:;>]*))?", re.IGNORECASE)
_NUMBER = re.compile(r"\+?[\d\s().\-/\N{EN DASH}]+")
SHORTEST_PUBLIC_NUMBER = 7  # digits; anything shorter is an extension, and belongs to its host


def same_caller(one: str, other: str) -> bool:
    """Numbers match however they are written, in a SIP address too. Names match by host too."""
    (user, host), (other_user, other_host) = _parts(one), _parts(other)
    digits, other_digits = number_of(one), number_of(other)
    if min(len(digits), len(other_digits)) >= SHORTEST_PUBLIC_NUMBER:
        if digits == other_digits:
            return True
        if digits[-SHORTEST_PUBLIC_NUMBER + 1 :] != other_digits[-SHORTEST_PUBLIC_NUMBER + 1 :]:
            return False  # Spares the slow comparison for nearly every pair.
        return any(
            is_number_match(_international(a), b) in (MatchType.EXACT_MATCH, MatchType.NSN_MATCH)
            for a, b in ((user, other_user), (other_user, user))
        )
    return bool(user) and user == other_user and (host == other_host or not (host and other_host))


def number_of(caller: str) -> str:
    """The digits of a caller who is a number, and nothing for one who is a name."""
    user, _ = _parts(caller)
    return re.sub(r"\D", "", user) if _NUMBER.fullmatch(user) else ""


def _parts(caller: str) -> tuple[str, str]:
    found = _ADDRESS.match(caller.rpartition("<")[2].strip())
    assert found  # Every part of the pattern is optional.
    return unquote(found[1]).strip().casefold(), (found[2] or "").strip().casefold()


def _international(number: str) -> str:
    """Trunks often drop the plus sign, or write it as 00."""
    return re.sub(r"^(00|(?=[1-9](\D*\d){10}))", "+", number)
