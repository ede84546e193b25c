"""Addresses: as people type them, and which of them are the same site or the same page."""

import ipaddress
import re
from functools import lru_cache
from pathlib import PurePath
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from annotate_mcp.errors import AnnotateError

BROWSER_PAGES = ("about:", "chrome", "edge:", "devtools:")
FILES_ORIGIN = "https://annotate.localhost"
"""Where the review window has files. The server answers for it inside the browser."""

_OUTSIDE = "@fs/"
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+([/?#]|$))", re.IGNORECASE)
_PORT_ALONE = re.compile(r":?(\d{2,5}([/?#].*)?)")
_LOCAL_SUFFIXES = (".localhost", ".local", ".test", ".internal", ".lan")
_TRACKING = re.compile(r"utm_\w+|gclid|fbclid|msclkid|mc_[ce]id|_ga|_gl")


def from_typed(address: str) -> str:
    """Turn `localhost:3000`, `:5173/cart` or `example.com` into an http(s) URL."""
    typed = address.strip().strip("<>\"'`")
    refusal = AnnotateError(
        f"{address[:200]!r} is not a web address. Give an http(s) one, such as localhost:3000, "
        "or an SVG, PNG, JPEG, WebP or HTML file."
    )
    if port := _PORT_ALONE.fullmatch(typed):
        typed = f"localhost:{port[1]}"
    try:
        parts = urlsplit(typed if _SCHEME.match(typed) else f"//{typed}")
        host, is_custom_port = parts.hostname or "", parts.port not in (None, 443)
    except ValueError:
        raise refusal from None
    if parts.scheme not in ("", "http", "https") or not host.strip(".") or " " in host:
        raise refusal
    # Dev servers print the address they listen on, which is not one to browse to.
    if host in ("0.0.0.0", "::"):
        parts = parts._replace(netloc=re.sub(r"0\.0\.0\.0|\[::\]", "localhost", parts.netloc))
    is_local = "." not in host or host.endswith(_LOCAL_SUFFIXES) or _ip(host) is not None
    is_plain = is_custom_port or (is_local and parts.port != 443)
    return parts._replace(scheme=parts.scheme or ("http" if is_plain else "https")).geturl()


def of_file(name: str) -> str:
    """The address of a file that is named from the project, or whole if it lies outside."""
    return f"{FILES_ORIGIN}/{_OUTSIDE if PurePath(name).is_absolute() else ''}{quote(name.removeprefix('/'))}"


def file_of(url: str) -> str | None:
    """The name that `of_file` was given. None for a web page."""
    if not url.startswith(f"{FILES_ORIGIN}/"):
        return None
    path = urlsplit(url).path.lstrip("/")
    if not path.startswith(_OUTSIDE):
        return unquote(path).lstrip("/")
    whole = unquote(path.removeprefix(_OUTSIDE))
    return whole if PurePath(whole).is_absolute() else f"/{whole}"


def shown(url: str) -> str:
    """As the agent and the reviewer know it."""
    return file_of(url) or url


def without_credentials(url: str) -> str:
    return re.sub(r"^(\w+://)[^/?#]*@", r"\1", url)


def origin(url: str) -> str:
    parts = urlsplit(without_credentials(url.removeprefix("blob:")))
    return f"{parts.scheme}://{parts.netloc}" if parts.netloc else f"{parts.scheme}:"


@lru_cache(maxsize=4096)
def route(url: str) -> str:
    """The page an address shows: a hash router's path counts, a `#section` and tracking do not."""
    parts = urlsplit(url)
    query = sorted(
        pair for pair in parse_qsl(parts.query, keep_blank_values=True) if not _TRACKING.fullmatch(pair[0])
    )
    page = parts._replace(path=parts.path.rstrip("/"), query=urlencode(query), fragment=_hash_path(url))
    return page.geturl()


def has_path(url: str, wanted: str) -> bool:
    """Whether `url` is at `wanted`: a whole address, or a path such as `/cart`, `cart/` or `#/cart`."""
    wanted = wanted.strip()
    if file_of(url) == PurePath(wanted).as_posix():
        return True
    if re.match(r"\w+://|[\w.-]+:\d", wanted):
        return route(url) == route(from_typed(wanted))
    parts, asked = urlsplit(route(url)), urlsplit(route(f"http://host/{wanted.lstrip('/')}"))
    if asked.query not in ("", parts.query):
        return False
    if asked.fragment:
        return asked.fragment == parts.fragment and asked.path in ("", parts.path)
    return unquote(asked.path) in (unquote(parts.path), unquote(parts.fragment or parts.path))


def _hash_path(url: str) -> str:
    fragment = urlsplit(url).fragment.removeprefix("!")
    return fragment.rstrip("/") if fragment.startswith("/") else ""


def _ip(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
