"""Waits for a hot update to finish. An idle network alone would miss Next's."""

from contextlib import suppress

import anyio
from playwright.async_api import Error, Page

from annotate_mcp.browser.traffic import requests_of

STILL_SECONDS = 0.3
_MOST_SECONDS = 3
_NEVER_ENDING = ("eventsource", "websocket", "media")

# Resolves when the document has been still for that long, to whether anything stirred before.
_STILLNESS = """([still, most]) => new Promise((resolve) => {
    const started = performance.now(), ending = new AbortController();
    let last = started;
    const stir = () => { last = performance.now() };
    const mutations = new MutationObserver(stir);
    mutations.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    addEventListener('scroll', stir, { capture: true, passive: true, signal: ending.signal });
    const willEnd = ({ playState, playbackRate, effect }) =>
        playState === 'running' && playbackRate && effect?.getComputedTiming().endTime < Infinity;
    const looking = setInterval(() => {
        if (document.readyState !== 'complete' || document.getAnimations().some(willEnd)) stir();
        if (performance.now() < Math.min(last + still, started + most)) return;
        clearInterval(looking);
        mutations.disconnect();
        ending.abort();
        resolve(last > started);
    }, 25);
})"""


async def settle(page: Page, still_seconds: float = STILL_SECONDS) -> bool:
    """Until nothing loads or animates and the document is still. Returns whether anything happened."""
    stirred = False
    with (
        requests_of(page, lambda kind: kind not in _NEVER_ENDING) as requests,
        anyio.move_on_after(_MOST_SECONDS),
    ):
        while not page.is_closed():
            # A reload ends the script.
            with suppress(Error):
                stirred |= (
                    await page.evaluate(_STILLNESS, [still_seconds * 1000, _MOST_SECONDS * 1000]) is True
                )
                if all(requests.values()):
                    return stirred
            stirred, still_seconds = True, STILL_SECONDS
    return True
