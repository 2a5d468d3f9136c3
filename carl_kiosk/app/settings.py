"""Loading the settings, with all that the providers and the modes add to them."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from carl_kiosk.config.conflicts import conflicts
from carl_kiosk.config.kinds import labelled
from carl_kiosk.config.load import Given, read_settings
from carl_kiosk.config.saved import Saved
from carl_kiosk.config.schema import STAGES, Key, Schema
from carl_kiosk.config.settings import AUTO, Settings
from carl_kiosk.core.errors import Mistake
from carl_kiosk.core.languages import ENGLISH
from carl_kiosk.core.wording import joined
from carl_kiosk.modes.registry import MODES, mode_of
from carl_kiosk.providers.conflicts import embedding_conflicts, engine_conflicts
from carl_kiosk.providers.gemini.billing_record import recall_billing
from carl_kiosk.providers.registry import PROVIDERS, SECRETS


def _able_to(job: str) -> dict[str, tuple[str, ...]]:
    return {each.name: (each.label,) for each in PROVIDERS if each.can(job)}


SCHEMA = Schema(
    sections={each.name: each.section for each in PROVIDERS if each.section},
    choices={
        Key("carl", "mode"): labelled({each.name: (each.label, each.about) for each in MODES}),
        **{Key("engines", s): labelled({AUTO: ("Automatic",)} | _able_to(s)) for s in STAGES},
        Key("assist", "embeddings"): labelled(_able_to("embed")),
    },
    secrets=SECRETS,
    modes={each.name: each.traits for each in MODES},
)


def load(
    config: Path | None = None,
    flags: tuple[Given, ...] = (),
    *,
    offline: bool = False,
    environ: Mapping[str, str] = os.environ,
    saved: Saved | None = None,
) -> Settings:
    """`saved` stands in for what is saved, to try a change before making it.

    Raises Mistake with a line for each bad setting.
    """
    settings, problems = read_settings(
        SCHEMA, config, flags, offline=offline, environ=environ, saved=saved
    )
    problems += conflicts(settings)
    if mode_of(settings).uses_documents:
        problems += embedding_conflicts(settings)
    problems += engine_conflicts(settings)
    if problems:
        raise Mistake(joined(*problems, by="\n"))
    return replace(settings, billing=recall_billing(settings).billing)


def state_folder(config: Path | None) -> Path:
    """Whatever is wrong with the settings that are saved in it."""
    return _unchecked(config, Saved()).state_dir


def table_language(config: Path | None) -> str:
    """As far as can be told from settings that may have a mistake in them."""
    for saved in (None, Saved()):
        with suppress(Mistake):
            return _unchecked(config, saved).carl.languages[0]
    return ENGLISH


def _unchecked(config: Path | None, saved: Saved | None) -> Settings:
    return read_settings(SCHEMA, config, (), offline=False, environ=os.environ, saved=saved)[0]
