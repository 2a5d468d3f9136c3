"""The debate's agents that the owner has moved to a URL."""

from carl_kiosk.config.loopback import is_loopback
from carl_kiosk.config.settings import Settings


def remote_agents(settings: Settings) -> dict[str, str]:
    """The addresses in force, by the word with which their settings begin."""
    debate = settings.debate
    urls = {"corpus": debate.corpus_url, "web": debate.web_url, "context": debate.context_url}
    # A web agent on this machine would still search the web.
    return {
        name: url
        for name, url in urls.items()
        if url and (not settings.offline or (name != "web" and is_loopback(url)))
    }
