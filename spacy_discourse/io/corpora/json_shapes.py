"""The shapes of JSON objects in corpus files, checked by pydantic."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, StrictInt, ValidationError, model_validator

from ...core.errors import DiscourseError

Index = Annotated[StrictInt, Field(ge=0)]
Span = tuple[Index, Index]
# In JSON's words, where pydantic's are Python's.
_WORDING = {
    **dict.fromkeys(("list_type", "tuple_type"), "should be a list"),
    **dict.fromkeys(("dict_type", "model_type"), "should be an object"),
    "string_type": "should hold a string",
    "int_type": "should hold a whole number",
    "missing": "has too few items",
}


class Shape(BaseModel):
    """A field that is null counts as absent, and unknown fields are ignored."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        return (
            {name: value for name, value in data.items() if value is not None} if type(data) is dict else data
        )


AnyShape = TypeVar("AnyShape", bound=Shape)


def validated(shape: type[AnyShape], data: Any) -> AnyShape:
    try:
        return shape.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        # The rest of a location is positions in lists, and the members of unions.
        names = [
            str(step) for step in first["loc"] if str(step).isidentifier() and step not in ("str", "int")
        ]
        place = f"the field {'.'.join(names)!r}" if names else "it"
        if first["type"] == "missing" and isinstance(first["loc"][-1], str):
            raise DiscourseError(f"{place} is missing") from error
        cause = _WORDING.get(first["type"]) or f"is wrong ({first['msg']})"
        raise DiscourseError(f"{place} {cause}: got {first['input']!r:.40}") from error
