"""The frames, events and outcomes of the runs that a picture shows."""
from argparse import Namespace
from dataclasses import dataclass
from typing import Optional

import numpy as np
import pandas as pd

from .drawing import Pose
from .inputs import EVENTS, FRAMES, OUTCOMES, Inputs, Need
from .messages import PlotError, note
from .scene import Floats, Part, Scene
from .tables import Table

XYZ = ["x", "y", "z"]
VELOCITY = ["vx", "vy", "vz"]
ROTATION = ["qw", "qx", "qy", "qz"]


def rotation_axes(quaternion: Floats) -> Floats:
    """Where the quaternion takes x, y and z, as rows."""
    w, x, y, z = quaternion / max(float(np.linalg.norm(quaternion)), 1e-300)
    return np.array([[1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)],
                     [2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)],
                     [2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)]])


class Track:
    """One body in one run."""

    def __init__(self, frames: pd.DataFrame) -> None:
        self.times: Floats = frames["t"].to_numpy()
        self.positions: Floats = frames[XYZ].to_numpy()
        self.velocities: Floats = frames[VELOCITY].to_numpy()
        self.rotations: Floats = frames[ROTATION].to_numpy()
        self._jumps = not self.velocities.any()  # as a gun's joints do

    def index_at(self, t: float) -> int:
        return max(int(np.searchsorted(self.times, t, side="right")) - 1, 0)

    def pose_at(self, t: float) -> Pose:
        i = self.index_at(t)
        j = min(i + 1, len(self.times) - 1)
        gap = self.times[j] - self.times[i]
        share = 0.0 if self._jumps or gap <= 0 else max(t - self.times[i], 0) / gap
        turned = self.rotations[j] * np.copysign(1, self.rotations[i] @ self.rotations[j])
        return Pose((1 - share) * self.positions[i] + share * self.positions[j],
                    rotation_axes((1 - share) * self.rotations[i] + share * turned))

    def path_until(self, t: float) -> Floats:
        return np.vstack([self.positions[:self.index_at(t) + 1], self.pose_at(t).position])


def leaves_a_path(body: str) -> bool:
    """A joint, such as player.head, leaves none; one of many, such as ball.3, does."""
    return "." not in body or body[-1].isdigit()


@dataclass
class Run:
    number: int
    tracks: dict[str, Track]
    events: pd.DataFrame
    outcome: Optional[pd.Series]

    @property
    def start(self) -> float:
        return min(float(track.times[0]) for track in self.tracks.values())

    @property
    def end(self) -> float:
        return max(float(track.times[-1]) for track in self.tracks.values())

    def bodies_at(self, t: float, scene: Scene) -> list[tuple[Part, Pose]]:
        tracks = ((part, self.tracks.get(part.name)) for part in scene.bodies)
        return [(part, track.pose_at(t)) for part, track in tracks
                if track is not None and track.times[0] <= t <= track.times[-1]]

    def rays(self) -> list[tuple[float, bool, Floats]]:
        """For each ray of a gun: its time, whether it hit, and its two ends."""
        shots = self.events[self.events["event"].isin(["hit", "miss"])].dropna(subset=XYZ)
        return [(shot.t, shot.event == "hit",
                 np.array([self.tracks[shot.body].pose_at(shot.t).position, (shot.x, shot.y, shot.z)]))
                for shot in shots.itertuples() if shot.body in self.tracks and not leaves_a_path(shot.body)]

    def points(self) -> Floats:
        """Everywhere that it goes."""
        hits = (ends for _, hit, ends in self.rays() if hit)
        return np.vstack([*(track.positions for track in self.tracks.values()), *hits])


def pick_runs(numbers: pd.Series, ranges: list[tuple[int, int]], most: int) -> list[int]:
    """Up to `most` of the runs in `ranges`, evenly spread."""
    runs = np.unique(numbers.dropna().to_numpy())
    if ranges:
        runs = runs[np.any([(first <= runs) & (runs <= last) for first, last in ranges], axis=0)]
    if len(runs) > most:
        note(f"showing {most} of {len(runs):,} runs; --runs chooses which")
        runs = runs[np.linspace(0, len(runs) - 1, most).round().astype(int)]
    return [int(run) for run in runs]


def runs_flag(ranges: list[tuple[int, int]]) -> list[str]:
    return ["--runs", ",".join(f"{first}-{last}" for first, last in ranges)] if ranges else []


def read_chosen(table: Table, need: Need, rows: pd.DataFrame, options: Namespace, most: int) -> pd.DataFrame:
    chosen = pick_runs(rows["run"], options.runs, most)
    if not chosen:
        raise need.refusal(f"{table.label}: has no rows" + (" for those --runs" if options.runs else ""))
    return rows[rows["run"].isin(chosen)]


def read_events(table: Optional[Table]) -> pd.DataFrame:
    numbers, words = ["run", "t", "speed", *XYZ], ["event", "body", "other"]
    rows = pd.DataFrame() if table is None else table.read(numbers, words).dropna(subset=["run", "t"])
    return rows.reindex(columns=numbers + words)


def read_frames(inputs: Inputs, options: Namespace, most: int) -> pd.DataFrame:
    ranges = options.runs or ([(0, 0)] if most == 1 else [])
    flags = []
    if inputs.has_scenario and not inputs.tables:  # so that a large batch is not filmed whole
        numbers = inputs.simulate(OUTCOMES, "--columns", "run", *runs_flag(ranges)).read(["run"])["run"]
        flags = runs_flag([(run, run) for run in pick_runs(numbers, [], most)]) + inputs.smooth_frames()
    table = inputs.require(FRAMES, *flags)
    frames = table.read(["run", "t", *XYZ, *VELOCITY, *ROTATION], ["body"]).dropna(subset=["t", "body", *XYZ])
    frames = read_chosen(table, FRAMES, frames[frames["body"] != "camera"], options, most)
    return frames.reindex(columns=["run", "t", "body", *XYZ, *VELOCITY, *ROTATION]).fillna({
        "qw": 1
    }).fillna(0)


def read_outcomes(table: Optional[Table]) -> pd.DataFrame:
    if table is None:
        return pd.DataFrame()
    return table.read(["run", "made", "time", "points"], ["result"]).drop_duplicates("run").set_index("run")


def rerun(inputs: Inputs, ends: pd.Series) -> tuple[Optional[Table], Optional[Table]]:
    """The scenario's outcomes and events, but only if its runs end when those of the frames do."""
    flags = runs_flag([(int(run), int(run)) for run in ends.index])
    try:
        outcomes = inputs.simulate(OUTCOMES, *flags) if inputs.has_scenario else None
    except PlotError:  # it has no such runs
        return None, None
    if outcomes is None or not np.allclose(read_outcomes(outcomes)["time"], ends, rtol=1e-3):
        return None, None
    return outcomes, inputs.simulate(EVENTS, *flags)


def load_runs(inputs: Inputs, options: Namespace, most: int) -> list[Run]:
    frames = read_frames(inputs, options, most).sort_values(["run", "t"], kind="stable")
    given = inputs.given(OUTCOMES), inputs.given(EVENTS)
    fresh = given if all(given) else rerun(inputs, frames.groupby("run")["t"].max())
    outcomes, events = read_outcomes(given[0] or fresh[0]), read_events(given[1] or fresh[1])
    if outcomes.empty:
        note(
            "made and missed are unknown: add the outcomes (carom run -o FILE) and events (--events FILE) to "
            "the inputs, or the scenario with the flags that made these frames")
    return [Run(int(number), {str(body): Track(own) for body, own in rows.groupby("body", sort=False)},
                events[events["run"] == number], outcomes.loc[number] if number in outcomes.index else None)
            for number, rows in frames.groupby("run")]
