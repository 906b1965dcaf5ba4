"""Label-guided topics: one topic a class, counted over unlabeled profiles from the model's own guesses.

This reaches tokens that no labeled profile uses. It ends as token weights, so scoring needs no pool.
"""

import numpy as np
from scipy.sparse import csr_matrix

from classifier.features.matrices import Features
from classifier.features.tokens.corpus import TOPIC_VIEWS, main_block
from classifier.model.weights import Weights, probabilities_of

_PRIOR_PROFILES = 20


def guided_topics(model: Weights, unlabeled: Features, reach: float) -> Weights:
    """`reach` is the share of each vocabulary, from its most used token, that may get a weight."""
    logits = model.logits(unlabeled)
    guesses = probabilities_of(logits).astype(np.float32)
    blocks = {}
    for block in model.blocks.keys() & set(map(main_block, TOPIC_VIEWS)):
        tokens = unlabeled.matrices[block]
        presence = csr_matrix((np.ones_like(tokens.data), tokens.indices, tokens.indptr), shape=tokens.shape)
        shares = guesses.mean(axis=0) + np.float32(1e-9)
        log_lift = np.log((presence.T @ guesses) / shares + _PRIOR_PROFILES)
        blocks[block] = log_lift[:, 1:] - log_lift[:, :1]
        blocks[block][round(reach * len(log_lift)) :] = 0
    raw = Weights(blocks, np.zeros_like(model.intercept))
    found = raw.logits(unlabeled)
    # Centred and as spread out as the model, so that one prior suits the blend of the two.
    centred = Weights(blocks, -found.mean(axis=0))
    return centred * float(np.sqrt(logits.var(axis=0).sum() / (found.var(axis=0).sum() + 1e-12)))
