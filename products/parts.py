"""Creating, changing and deleting parts; pages and REST both write through here."""

from typing import Any

from django.db import transaction
from django.db.models import Model, ProtectedError, RestrictedError

from products.changes import record, runs_changed
from products.errors import InputError
from products.models.changes import Change
from products.models.parts import Material, Parameter, Part, Process, ToolConcept
from products.models.studies import Upload
from products.units import split_name
from slassy.accounts.models import User

# Users type these by name, and a new name joins the catalogue.
CATALOGUES: dict[str, type[Model]] = {"process": Process, "tool_concept": ToolConcept, "material": Material}


@transaction.atomic
def save_part(part: Part, user: User | None, **values: Any) -> Part:
    if part.pk:
        part.lock()
        part.refresh_from_db()
    group = values.get("group")
    if group and user and not user.is_admin and not user.groups.filter(pk=group.pk).exists():
        raise InputError(f"You are not in the group {group.name}, so you would lose the part.", "group")
    for field, catalogue in CATALOGUES.items():
        if field in values:
            name = values[field]
            values[field] = catalogue._default_manager.get_or_create(name=name)[0] if name else None
    changed = [field.replace("_", " ") for field, value in values.items() if getattr(part, field) != value]
    if "material" in changed:
        values.setdefault("density", None)
    text = f"Changed the settings: {', '.join(changed)}." if part.pk else "Created the part."
    for field, value in values.items():
        setattr(part, field, value)
    if changed:
        part.save()
        record(part, user, Change.Subject.PART, text)
    if "readable only" in changed:
        runs_changed.send(Part, part=part, user=user)  # or a black box would go on answering
    return part


@transaction.atomic
def delete_part(part: Part) -> None:
    uploads = list(part.studies.values_list("upload", flat=True))
    try:
        part.delete()
    except ProtectedError, RestrictedError:
        raise InputError("Saved designs rest on this part, so it cannot be deleted.") from None
    Upload.objects.filter(pk__in=uploads).only("pk").delete()


def find_parameter(part: Part, name: str, role: str | None = None, field: str | None = None) -> Parameter:
    """The parameter that a request names, with or without its unit."""
    parameters = {p.name: p for p in part.parameters.all() if role in (None, p.role)}
    found = parameters.get(name) or parameters.get(split_name(name)[0])
    if found is None:
        known = f"They are: {', '.join(parameters)}." if parameters else "It has none yet."
        raise InputError(f"{name!r} is not one of this part's {role or 'parameter'}s. {known}", field)
    return found
