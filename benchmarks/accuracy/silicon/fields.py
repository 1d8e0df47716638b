"""The types that the fields of a silicon case are made of."""

from typing import Annotated, Any, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

Count = Annotated[int, Field(gt=0, strict=True)]
Bytes = Annotated[int, Field(ge=0, strict=True)]
Size = tuple[Count, Count]  # rows and columns
Slots = Annotated[list[Bytes], Field(min_length=1)]  # the address of each
Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]


class Fields(BaseModel):
    """A misspelt key is an error, or its default would move a figure unseen."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


def by_kind(union: Any) -> Any:
    """The union of models, chosen by their field `kind`, with plainer complaints than pydantic's."""
    keys = {get_args(model.model_fields["kind"].annotation)[0]: set(model.model_fields) for model in get_args(union)}

    def check(given: object) -> object:
        if not isinstance(given, dict) or (kind := str(given.get("kind"))) not in keys:
            raise ValueError(f"should be a mapping whose `kind` is one of {', '.join(keys)}")
        if foreign := given.keys() & set().union(*keys.values()) - keys[kind]:
            raise ValueError(f"the kind {kind} has no key {min(foreign)!r}")
        return given

    return Annotated[union, Field(discriminator="kind"), BeforeValidator(check)]
