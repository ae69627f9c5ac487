"""The answer of `/options`: what is in force, and what its dialect can carry."""

from intone.frontend import Frontend
from intone.service.schemas import InForce, Rendering
from intone.settings import Settings
from intone.write import dialect_for


def in_force(frontend: Frontend) -> InForce:
    settings = frontend.settings
    options = {
        field.alias or name: getattr(settings, name)
        for name, field in Rendering.model_fields.items()
    }
    # The name of the server's own file is no client's business.
    options["styles"] = settings.styles or "default"
    if options["styles"] not in ("default", "assistant"):
        options["styles"] = None
    return InForce(
        options=options, controls=_controls(settings), extension=frontend.writer.extension
    )


def _controls(settings: Settings) -> list[str]:
    dialect = dialect_for(settings)
    # A plugin's dialect need have none of these.
    controls = [*getattr(dialect, "prosody", ()), *getattr(dialect, "words", ())]
    for style in getattr(dialect, "styles", ()):
        if not settings.voice or not style.voices or settings.voice in style.voices:
            controls += [*style.manners, *(["emotion"] if style.emotions else [])]
    return sorted(set(controls))
