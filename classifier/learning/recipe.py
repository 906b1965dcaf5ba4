"""The one training recipe, behind `train`, cross-validation, ablation and labeling sessions."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from classifier.learning.calibration import Blend, fit_blend, tempered
from classifier.learning.design import Design, Learner, Setting
from classifier.learning.folds import Split, stratified_splits
from classifier.learning.guided import guided_topics
from classifier.learning.scales import Scales, learn_scales
from classifier.scoring.features import Features, Projection
from classifier.scoring.weights import Logits, Weights, probabilities_of
from classifier.stats.metrics import gain, losses

LEARNERS = ("sklearn", "vw")
FEWEST_AUDIT_LABELS = 50
_FEWEST_TO_TUNE = 30
_FEWEST_UNLABELED = 500
_ENOUGH_HELD_OUT = 2500
_SPARSE_REACH = 0.02  # of a vocabulary, for summaries that would otherwise give every token a weight
_CLEARLY = 1.0  # standard errors
_TIMID = 1.15  # calibration had to stretch the log odds this much
_NEGLIGIBLE = 0.001  # of the variance of the log odds


@dataclass(frozen=True)
class Fitted:
    weights: Weights
    setting: Setting = Setting()  # noqa: RUF009
    guided: bool = False
    audit_calibrated: bool = False

    def predict_proba(self, features: Features) -> NDArray[np.float64]:
        return self.weights.predict_proba(features)


def fit(
    features: Features,
    targets: NDArray[np.int64],
    class_count: int,
    quick: bool = False,
    *,
    learner: str = "sklearn",
    unlabeled: Features | None = None,
    audit: NDArray[np.bool_] | None = None,
) -> Fitted:
    """`quick` stops at the block scales: it ranks about as well, but is neither tuned nor calibrated."""
    reach = _SPARSE_REACH if learner == "vw" else 1.0
    if reach < 1:
        features = _with_short_projections(features, reach)
    scales = learn_scales(features, targets, quick) if len(np.unique(targets)) > 1 else {}
    if not scales:
        counts = np.bincount(targets, minlength=class_count) + 0.5
        return Fitted(Weights({}, np.log(counts[1:] / counts[0])))
    everyone = np.arange(len(targets))
    trials = _Trials(features, targets, class_count, _learner(learner), Design(features, scales))
    if quick or len(targets) < _FEWEST_TO_TUNE:
        return Fitted(trials.fit(everyone, Setting()))

    splits = stratified_splits(targets, 4)
    calibrating = audit is not None and FEWEST_AUDIT_LABELS <= audit.sum() < len(audit)
    enough = splits[: -(-_ENOUGH_HELD_OUT * len(splits) // len(targets))]
    setting, models = trials.best_setting(enough)
    if calibrating:  # every audit label must be held out once
        models += [trials.fit(train, setting) for train, _ in splits[len(enough) :]]
    splits = splits[: len(models)]
    held = np.concatenate([rows for _, rows in splits])

    parts = trials.held_out(models, splits)[None]
    blend, loss = _calibrated(parts, targets[held])
    if unlabeled is not None and len(unlabeled) >= _FEWEST_UNLABELED:
        guides = [guided_topics(model, unlabeled, reach) for model in models]
        both = np.stack([parts[0], trials.held_out(guides, splits)])
        guided_blend, guided_loss = _calibrated(both, targets[held])
        if gain(loss, guided_loss) > 0.5:
            parts, blend = both, guided_blend
    blend = tempered(blend, parts, targets[held], len(scales))
    if audit is not None and calibrating:
        blend = fit_blend(
            parts[:, audit[held]], targets[held][audit[held]], blend, spread=0.1, shift_spread=1.5
        )

    useful = _useful_scales(scales, features, models, splits)
    weights = replace(trials, design=Design(features, useful)).fit(everyone, setting)
    final = weights * blend.factors[0] + Weights({}, blend.shift)
    if unlabeled is not None and len(parts) > 1:
        final += guided_topics(weights, unlabeled, reach) * blend.factors[1]
    return Fitted(final, setting, len(parts) > 1, calibrating)


@dataclass(frozen=True)
class _Trials:
    features: Features
    targets: NDArray[np.int64]
    class_count: int
    learner: Learner
    design: Design

    def fit(self, rows: NDArray[np.intp], setting: Setting) -> Weights:
        return self.design.fit(rows, self.targets, self.class_count, self.learner, setting)

    def held_out(self, models: list[Weights], splits: list[Split]) -> Logits:
        return np.vstack(
            [model.logits(self.features.take(rows)) for model, (_, rows) in zip(models, splits, strict=True)]
        )

    def best_setting(self, splits: list[Split]) -> tuple[Setting, list[Weights]]:
        """Fewer tokens, then weaker regularisation, for as long as each step clearly helps."""
        held = self.targets[np.concatenate([rows for _, rows in splits])]

        def tried(setting: Setting) -> _Trial:
            models = [self.fit(train, setting) for train, _ in splits]
            return _Trial(setting, models, *_calibrated(self.held_out(models, splits)[None], held))

        best = last = tried(Setting())
        for _ in range(3):
            last = tried(Setting(token_share=last.setting.token_share / 8))
            lead = gain(best.losses, last.losses)
            if lead < 0:
                break
            best = last if lead > _CLEARLY else best
        while best.blend.factors[0] > _TIMID and best.setting.strength < 16:
            bolder = tried(replace(best.setting, strength=4 * best.setting.strength))
            if gain(best.losses, bolder.losses) < _CLEARLY:
                break
            best = bolder
        return best.setting, best.models


@dataclass(frozen=True)
class _Trial:
    setting: Setting
    models: list[Weights]
    blend: Blend
    losses: NDArray[np.float64]


def _calibrated(parts: Logits, targets: NDArray[np.int64]) -> tuple[Blend, NDArray[np.float64]]:
    as_it_is = Blend(np.eye(len(parts))[0], np.zeros(parts.shape[2]))
    blend = fit_blend(parts, targets, as_it_is, spread=0.4, shift_spread=1.0)
    return blend, losses(probabilities_of(blend.apply(parts)), targets)


def _useful_scales(scales: Scales, features: Features, models: list[Weights], splits: list[Split]) -> Scales:
    """Without the blocks that barely move a held-out score, so that scoring does not pay for them."""
    variances = dict.fromkeys(models[0].blocks, 0.0)
    total = 0.0
    for model, (_, rows) in zip(models, splits, strict=True):
        held = features.take(rows)
        total += model.logits(held).var(axis=0).sum()
        for block in variances:
            variances[block] += float(model.contribution(held, block).var(axis=0).sum())
    least = min(_NEGLIGIBLE * total, max(variances.values()))
    sources = {block: projection.source for block, projection in features.projections.items()}
    return {
        block: factors for block, factors in scales.items() if variances[sources.get(block, block)] >= least
    }


def _with_short_projections(features: Features, reach: float) -> Features:
    blocks, projections = dict(features.blocks), {}
    for block in features.projections.keys() & blocks.keys():
        source, table = features.projections[block].source, features.projections[block].table
        projections[block] = Projection(source, table[: round(reach * blocks[source].shape[1])])
        blocks[block] = projections[block].apply(blocks[source])
    return Features(blocks, features.evidence, projections)


def _learner(name: str) -> Learner:
    if name == "vw":
        from classifier.learning.vw_learner import fit_l1

        return fit_l1
    from classifier.learning.sklearn_learner import fit_l2

    return fit_l2
