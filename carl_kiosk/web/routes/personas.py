"""The personas. Their documents come and go by the routes for knowledge."""

from flask import Blueprint, abort

from carl_kiosk.core.events import Reload
from carl_kiosk.knowledge.personas import (
    LONGEST_NAME,
    LONGEST_PROMPT,
    PLAIN_PROMPT,
    Persona,
    Personas,
    is_same,
    is_shipped,
    slug,
)
from carl_kiosk.web.exchange import refuse_if_changed, saving, site, text_field
from carl_kiosk.web.jobs import Job
from carl_kiosk.web.story import Json

routes = Blueprint("personas", __name__, url_prefix="/page/personas")


@routes.get("")
def show() -> Json:
    personas, in_use = Personas(site().state_dir), _in_use()
    described = [
        {
            "id": slug(persona.name),
            "name": persona.name,
            "prompt": persona.prompt,
            "documents": len(personas.documents(persona.name)),
            "shipped": is_shipped(persona.name),
            "edited": personas.is_saved(persona.name),
            "in_use": is_same(persona.name, in_use),
        }
        for persona in personas.all()
    ]
    return {"personas": described}


@routes.post("")
def add() -> tuple[Json, int]:
    personas, name = Personas(site().state_dir), text_field("name", LONGEST_NAME)
    with saving("the persona"):
        if personas.find(name):
            abort(409, "There is a persona of that name already.")
        personas.save(Persona(name, text_field("prompt", LONGEST_PROMPT, "") or PLAIN_PROMPT))
    return show(), 201


@routes.put("/<persona_id>")
def edit(persona_id: str) -> Json:
    with saving("the persona"):
        before = identified(persona_id)
        refuse_if_changed(before.prompt)
        persona = Persona(before.name, text_field("prompt", LONGEST_PROMPT))
        Personas(site().state_dir).save(persona)
    if is_same(persona.name, _in_use()):
        site().bridge.post(Reload())
    return show()


@routes.delete("/<persona_id>")
def remove(persona_id: str) -> tuple[Json, int]:
    persona, personas, bridge = identified(persona_id), Personas(site().state_dir), site().bridge
    in_force = _in_use()
    is_in_use = is_same(persona.name, in_force)
    if is_in_use and not is_shipped(persona.name):
        abort(409, f"{persona.name} is in use: stop using it first.")

    def forget(job: Job) -> str:
        job.advance("Removing", 0, 0)
        sentence = personas.remove(persona.name, in_force=in_force)
        if is_in_use:
            bridge.post(Reload())
        return sentence

    return site().jobs.start(persona.name, "files", forget).as_json(), 202


def identified(persona_id: str) -> Persona:
    by_id = {slug(persona.name): persona for persona in Personas(site().state_dir).all()}
    return by_id.get(persona_id) or abort(404)


def _in_use() -> str | None:
    return site().in_force().assist.persona
