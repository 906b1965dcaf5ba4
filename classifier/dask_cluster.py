"""Running plain functions on a dask.distributed cluster whose machines share a file system."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from classifier.errors import ClassifierError, import_extra
from classifier.kernels import in_order

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]


@contextmanager
def cluster_map(address: str) -> Iterator[Mapper]:
    """Yields an ordered `map`. Dask runs the task of a lost worker again elsewhere."""
    distributed = import_extra("distributed", "dask")
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClassifierError(
            f"No Dask scheduler answers at {address}.",
            "Start one with `dask scheduler`, and give its address.",
        ) from error

    def mapper(work: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        futures = (client.submit(work, item, pure=False) for item in items)
        return in_order(futures, ahead=2 * sum(client.nthreads().values()))

    with client:
        try:
            client.wait_for_workers(1, timeout=30)
        except TimeoutError as error:
            raise ClassifierError(
                f"The scheduler at {address} has no workers.", f"Start some with `dask worker {address}`."
            ) from error
        try:
            yield mapper
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise ClassifierError(
                f"The cluster could not finish: {error}", "Check its logs, and run this again."
            ) from error
