"""The types that the fields of a silicon case are made of."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Count = Annotated[int, Field(gt=0, strict=True)]
Bytes = Annotated[int, Field(ge=0, strict=True)]
Size = tuple[Count, Count]  # rows and columns
Slots = Annotated[list[Bytes], Field(min_length=1)]  # the address of each
Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]


class Fields(BaseModel):
    """A misspelt key is an error, or its default would move a figure unseen."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)
