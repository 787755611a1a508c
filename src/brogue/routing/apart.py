"""Trains in another process. SciPy's solvers hold the interpreter's lock for up to a second on
large routes, and a server's calls would stutter."""

from collections.abc import Mapping
from multiprocessing import get_context
from multiprocessing.connection import Connection

import numpy as np

from brogue.errors import BrogueError
from brogue.routing.model import RouteModel
from brogue.routing.routes_file import Routes
from brogue.routing.training import train


def train_apart(routes: Routes, embeddings: Mapping[str, np.ndarray]) -> RouteModel:
    """`embeddings` has every one of `training_texts(routes)`."""
    context = get_context("spawn")
    ours, theirs = context.Pipe()
    worker = context.Process(target=_work, args=(theirs,), daemon=True)
    try:
        with theirs:
            worker.start()
        with ours:
            ours.send((routes, embeddings))
            model: RouteModel = ours.recv()
    except (EOFError, OSError) as error:
        raise BrogueError(
            "training the routes was cut short. Check that memory is free."
        ) from error
    worker.join()
    return model


def _work(parent: Connection) -> None:
    routes, embeddings = parent.recv()
    parent.send(train(routes, lambda texts: np.array([embeddings[text] for text in texts])))
