"""What a replay's aim line, power bar and score show at each instant."""
from dataclasses import dataclass
from typing import Optional

import numpy as np

from .motion import Run
from .scene import Floats, Scene

# For each kind, the events that its score counts, and what it is called.
SCORES = {"minigolf": (["stroke"], "strokes"), "kart": (["pickup"], "pickups"), "gun": (["hit"], "hits"),
          "bubbles": (["trap"], "trapped")}
ANY_SCORE = (["score", "pickup", "hit", "trap"], "score")
TOP_SPEED_PATHS = ("kart.max_speed", "bubbles.speed_limits.1", "strokes.0.max_speed", "max_speed",
                   "gun.muzzle_speed")
HARD_THROW = 15.0  # m/s; fills the bar of a kind that has no top speed


@dataclass
class Aim:
    origin: Floats  # m
    direction: Floats  # of unit length, or zero
    speed: Optional[float]  # m/s; a ray has none


class Gauges:
    def __init__(self, run: Run, scene: Scene) -> None:
        self._run, self._scene = run, scene
        events = run.events
        launches = events[events["event"].isin(["stroke", "release"]) & events["body"].isin(run.tracks)]
        first_body = "ball" if "ball" in run.tracks else next(iter(run.tracks))
        self._launches = list(zip(launches["t"], launches["body"],
                                  launches["speed"])) or [(0, first_body, np.nan)]
        counted, self._score_name = SCORES.get(scene.kind, ANY_SCORE)
        self._score_times = np.sort(events.loc[events["event"].isin(counted), "t"].to_numpy(dtype=float))
        limit = next(filter(None, map(scene.value, TOP_SPEED_PATHS)), HARD_THROW)
        self.top_speed: float = max(limit, self.aim(run.start).speed or 0)

    def aim(self, t: float) -> Aim:
        """Where a kart or gun points now; for anything else, how it was last launched."""
        tracks = self._run.tracks
        steered = tracks.get("kart") or tracks.get("gun.barrel")
        if steered is not None:
            pose = steered.pose_at(t)
            speed = float(np.linalg.norm(steered.velocities[steered.index_at(t)]))
            return Aim(pose.position, pose.axes[0],
                       speed if "kart" in tracks else self._scene.value("gun.muzzle_speed"))
        when, body, speed = max((launch for launch in self._launches if launch[0] <= t),
                                default=self._launches[0])
        track = tracks[body]
        velocity = track.velocities[min(int(np.searchsorted(track.times, when)), len(track.times) - 1)]
        size = float(np.linalg.norm(velocity))
        if self._scene.kind == "bubbles":  # whose speed a control can change at any time
            speed = float(np.linalg.norm(track.velocities[track.index_at(t)]))
        return Aim(track.pose_at(when).position, velocity / (size or 1), size if np.isnan(speed) else speed)

    def score(self, t: float) -> str:
        outcome = self._run.outcome
        if self._run.events.empty:
            return "score unknown"
        count = int(np.searchsorted(self._score_times, t, side="right"))
        if outcome is not None and "points" in outcome:
            return f"points {outcome['points'] if count else 0:g}"
        return f"{self._score_name} {count}"

    def verdict(self) -> str:
        return "" if self._run.outcome is None else str(self._run.outcome.get("result", "")).replace("_", " ")
