"""Settings of a build."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

# The others either reach the build id through a source's fingerprint, or leave the store the same.
_RECORDED = {"language", "resolution", "segment_words"}


class BuildSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    language: str = "en"
    resolution: float | None = Field(default=None, gt=0)
    segment_words: int = Field(default=16_000_000, ge=1, le=2_000_000_000)
    workers: int | None = Field(default=None, ge=1, le=1024)
    scheduler: str | None = None
    text: Literal["abstract", "full"] | None = None
    category: str | None = None
    wikimedia_url: str = "https://dumps.wikimedia.org"
    dbpedia_url: str = "https://databus.dbpedia.org"

    def recorded(self) -> dict[str, object]:
        return self.model_dump(include=_RECORDED)
