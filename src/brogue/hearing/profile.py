"""A speaker profile: their accent, and their place in the eigenspace of speakers' adapters."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from brogue.errors import BrogueError
from brogue.hearing.eigenvoices import Eigenvoices, bundled_eigenvoices
from brogue.hearing.encoder import Encoder
from brogue.hearing.switch import Blend, Caller, Switch
from brogue.modelfiles import format as files
from brogue.verdict import Verdict

KIND = "profile"


@dataclass(frozen=True)
class Profile:
    coefficients: list[float]  # in standard deviations
    eigenvoices: str  # their digest
    accent: Mapping[str, float]
    seconds: float  # of the speech behind it
    language: str = "en"

    def over(self, recognizer: object, encoder: Encoder) -> ProfiledSwitch:
        """`recognizer`, adapted to this speaker."""
        space = bundled_eigenvoices(encoder)
        fits = (space.digest, len(space.directions)) == (self.eigenvoices, len(self.coefficients))
        if not isinstance(recognizer, Switch) or not fits:
            raise BrogueError(
                "the profile was made for another recogniser. Make it again with `brogue profile`."
            )
        return ProfiledSwitch(recognizer, self, space)

    def to_bytes(self) -> bytes:
        return files.to_bytes(files.ModelFile(KIND, asdict(self), {}))

    def save(self, path: Path) -> None:
        files.save_model(path, files.ModelFile(KIND, asdict(self), {}))

    @classmethod
    def from_bytes(cls, stored: bytes) -> Profile:
        return cls._checked(files.from_bytes(stored, KIND), "the stored profile")

    @classmethod
    def load(cls, path: Path) -> Profile:
        return cls._checked(files.load_model(path, KIND), path)

    @classmethod
    def _checked(cls, file: files.ModelFile, source: object) -> Profile:
        with files.damage_named(source):
            profile = cls(**file.metadata)
            files.check_type(profile, cls)
            files.expect(profile.seconds > 0)
            return profile


@dataclass(frozen=True)
class ProfiledSwitch:
    switch: Switch
    profile: Profile
    space: Eigenvoices

    def choose(self, caller: Caller) -> Blend:
        profile = self.profile
        if caller.language != profile.language:
            return self.switch.choose(caller)
        blend = self.switch.choose(self._known(caller))
        offsets = np.array(profile.coefficients) @ self.space.directions
        return replace(blend.nudged(self.space.adapter, offsets), name=f"{blend.name}+profile")

    def _known(self, caller: Caller) -> Caller:
        """The accent heard then and now, each weighted by its seconds."""
        then, now = self.profile.accent, caller.accent.probabilities if caller.accent else {}
        seconds = self.profile.seconds + caller.seconds
        likely = {
            label: (then.get(label, 0) * self.profile.seconds + now.get(label, 0) * caller.seconds)
            / seconds
            for label in {**then, **now}
        }
        return replace(caller, accent=Verdict(None, likely), seconds=seconds)
