"""The setting in which paths and replays are drawn."""
from argparse import Namespace
from typing import Any

import numpy as np

from .drawing import draw_fixed, draw_markings
from .inputs import Inputs
from .messages import note
from .motion import Run
from .scene import Part, Scene
from .views import VIEWS, View, Window, natural_view, window_around


class Stage:
    def __init__(self, inputs: Inputs, runs: list[Run], options: Namespace) -> None:
        scene = inputs.scene(runs[0].number)
        if scene is None:
            note("there is no scene to draw: add the scenario to the inputs")
        if len(runs) > 1 and inputs.scenery_differs(runs[-1].number):
            note(f"the runs differ in scenery, and run {runs[0].number}'s is drawn; --runs picks others")
        self.scene = scene or Scene()
        motion = np.vstack([run.points() for run in runs])
        self.views = [VIEWS[name] for name in options.view or [natural_view(motion, self.scene)]]
        self._points = np.vstack([motion, self.scene.corners()])
        self._limits = options.limits
        self.body_reach = max((float(np.linalg.norm(part.vertices, axis=1).max())
                               for part in self.scene.bodies), default=0)  # m

    def window(self, view: View) -> Window:
        return window_around(self._points, view, self.body_reach, self._limits)

    def draw(self, axes: Any, view: View, parts: list[Part]) -> None:
        window = self.window(view)
        draw_fixed(axes, parts, view, window)
        draw_markings(axes, self.scene, view)
        window.apply(axes, view)
