"""Numbers in and out of SIP's addresses."""

import re
from urllib.parse import quote, unquote

from aiosipua import SipRequest

_USER = re.compile(r"\b(?:sips?|tel):([^@;>\s]+)", re.IGNORECASE)


def caller_of(invite: SipRequest) -> str:
    """The identity that the PBX vouches for, or else the one that the caller gives."""
    return user_of(invite.get_header("p-asserted-identity") or invite.get_header("from") or "")


def user_of(address: str) -> str:
    found = _USER.search(address.rpartition("<")[2])  # A display name may imitate an address.
    return unquote(found[1]) if found else ""


def target_uri(target: str, domain: str) -> str:
    """A routes file's target as a URI. A bare number or extension is at `domain`."""
    if not re.match(r"(sips?|tel):", target, re.IGNORECASE):
        if re.fullmatch(r"[+\d ()-]+", target):
            target = re.sub(r"[ ()-]", "", target)
        target = f"sip:{target.replace('#', '%23')}" + f"@{domain}" * ("@" not in target)
    return f"<{quote(target, safe=':@;=?&+*%[]/,~!$')}>"
