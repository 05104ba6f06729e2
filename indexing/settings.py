"""Settings of a build."""

from pydantic import BaseModel, ConfigDict, Field

# These change how a store is made, not what it holds, so they stay out of the build id.
OPERATIONAL = {"workers"}


class BuildSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    language: str = "en"
    resolution: float | None = Field(default=None, gt=0)
    segment_words: int = Field(default=16_000_000, ge=1, le=2_000_000_000)
    workers: int | None = Field(default=None, ge=1, le=1024)

    def recorded(self) -> dict[str, object]:
        return self.model_dump(include=set(BuildSettings.model_fields) - OPERATIONAL)
