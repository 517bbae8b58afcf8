"""The three explanations of a recording's most telling loops."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from cogdraw.core.geometry import Floats, Points
from cogdraw.core.prediction import Explanation
from cogdraw.core.result import Result
from cogdraw.handwriting.learning.explanations.comte import comte, distractors
from cogdraw.handwriting.learning.explanations.deepshap import deep_shap
from cogdraw.handwriting.learning.explanations.loop import ExplainedLoop
from cogdraw.handwriting.learning.explanations.tsr import tsr
from cogdraw.handwriting.learning.familiarity import results_of
from cogdraw.handwriting.learning.features import writing_of
from cogdraw.handwriting.learning.network import Network
from cogdraw.handwriting.learning.padding import Padding
from cogdraw.learning.dataset import Label
from cogdraw.learning.samples import Samples

#: Four rows of llll are explained whole. Of a page of words, these many loops that speak most for the verdict.
EXPLAINED, DRAWN = 16, 3
_BACKGROUND, _REFERENCE_LOOPS = 48, 5000


@dataclass(frozen=True)
class Reference:
    """Other people's loops."""

    classes: tuple[Label, ...]
    background: Floats
    distractors: list[Floats]
    top_speed: float

    @classmethod
    def of(cls, network: Network, padding: Padding, samples: Samples) -> "Reference":
        rng, loops = np.random.default_rng(0), padding.loops_of(results_of(samples))
        background = loops.values[loops.at_most(4, rng)[:_BACKGROUND]]
        some = loops[loops.at_most(max(4, _REFERENCE_LOOPS // len(samples)), rng)]
        top_speed = 1.0 if list(padding.scales) != [1, 1] else float(np.percentile(np.abs(some.values), 99.5))
        return cls(
            samples.classes,
            background,
            distractors(network, some.values, samples.targets[some.owner]),
            top_speed,
        )


def explain_loop(
    network: Network, reference: Reference, number: int, path: Points, values: Floats, span: tuple[int, int]
) -> ExplainedLoop:
    chance = float(expit(network.logits(values[None]))[0])
    other = int(chance <= 0.5)
    shap, base = deep_shap(network, values, span, reference.background)
    counterfactual = comte(network, values, span, other, reference.distractors[other], reference.top_speed)
    return ExplainedLoop(
        number, path, values, span, chance, shap, base, tsr(network, values, span), counterfactual
    )


def explain_recording(
    network: Network, padding: Padding, reference: Reference, result: Result, target: int
) -> Explanation:
    # Here, so that scoring does not wait for Matplotlib to load.
    from cogdraw.handwriting.learning.explanations.figure import LoopFigure

    writing, loops = writing_of(result)[0], padding.loops_of([result])
    telling = np.argsort(network.logits(loops.values) * (1 - 2 * target))[:EXPLAINED]
    explained = [
        explain_loop(
            network,
            reference,
            i + 1,
            padding.middle(writing.path_of(i)),
            loops.values[i],
            tuple(loops.spans[i]),
        )
        for i in telling.tolist()
    ]
    return Explanation(figure=LoopFigure(explained[:DRAWN], reference.classes), values=tuple(explained))
