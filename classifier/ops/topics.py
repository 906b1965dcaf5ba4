from classifier.ops.pool_basis import ensure_basis

__all__ = ["ensure_basis"]
