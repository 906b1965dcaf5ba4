"""Making a model: topics, block scales, learners, calibration and query strategies."""
