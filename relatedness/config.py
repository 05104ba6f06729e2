"""Settings. Flags beat RELATEDNESS_* variables, which beat the file."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_config_path, user_data_path
from pydantic import Field, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, EnvSettingsSource, NoDecode, SettingsConfigDict

from indexing.errors import InputError
from indexing.settings import BuildSettings

_NAME = r"([a-z0-9_.-]+|\[[0-9a-f:]+\])"
_FORMS = {
    "host_names": (_NAME, "a name with no port, such as terms.example.org"),
    "origins": (rf"\*|https?://{_NAME}(:\d+)?", "an origin such as https://app.example.org"),
}


class Config(BaseSettings, BuildSettings):
    model_config = SettingsConfigDict(env_prefix="RELATEDNESS_", env_ignore_empty=True)

    store: Path | None = None
    engine: Literal["table", "lucene"] = "table"
    window: int = Field(default=20, ge=2, le=200)
    selection: float = Field(default=0.5, gt=0, le=1)
    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    host_names: Annotated[list[str], NoDecode] = []
    origins: Annotated[list[str], NoDecode] = []
    reconcile: bool = False
    vocabulary: Path | None = None

    @field_validator(*_FORMS, mode="before")
    @classmethod
    def _as_browsers_send_them(cls, given: Any, field: ValidationInfo) -> list[str]:
        listed = given if isinstance(given, list | tuple) else str(given or "").split(",")
        names = [name for one in listed if (name := str(one).strip().lower().rstrip("/"))]
        pattern, form = _FORMS[str(field.field_name)]
        if not all(re.fullmatch(pattern, name) for name in names):
            raise ValueError(f"each must be {form}")
        return [re.sub(r"^(http:.*):80$|^(https:.*):443$", r"\1\2", name) for name in names]


def default_store() -> Path:
    return user_data_path("relatedness") / "store"


def load_config(file: str | Path | None = None, **flags: Any) -> Config:
    """The file is the one named here, in RELATEDNESS_CONFIG, or in the user's config folder."""
    usual = user_config_path("relatedness") / "config.yaml"
    file = file or os.environ.get("RELATEDNESS_CONFIG") or (usual if usual.is_file() else None)
    given = {name: value for name, value in flags.items() if value is not None}
    try:
        return Config(**(_read(Path(file)) if file else {}) | EnvSettingsSource(Config)() | given)
    except ValidationError as error:
        fault = error.errors()[0]
        name = fault["loc"][0]
        if fault["type"] == "extra_forbidden":
            known = ", ".join(sorted(Config.model_fields))
            raise InputError(f"There is no setting {name!r}. The settings are: {known}.") from None
        raise InputError(f"{name} cannot be {fault['input']!r}: {fault['msg']}.") from None


def _read(file: Path) -> dict[str, Any]:
    import yaml

    try:
        settings = yaml.safe_load(file.read_bytes()) or {}
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"The settings in {file} cannot be read: {error}") from None
    if not isinstance(settings, dict):
        raise InputError(f"{file} must hold lines of the form 'setting: value'.")
    return {str(name): value for name, value in settings.items()}
