"""The recurrent network that follows a run through its stages. Only this module needs torch."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np

from devrobo.arrays import Array
from devrobo.errors import BadInputError
from devrobo.perception.success_stages import Path

try:
    import torch
except ModuleNotFoundError as error:
    raise BadInputError(
        "A learned success predicate needs torch, which is optional. Run `pip install torch`."
    ) from error

HIDDEN = 48
UPDATES = 100
BATCH = 16
LEARNING_RATE = 0.02
BLUR = 1.0  # In stages: an alignment is no surer than this.
TEMPO = 0.25
JITTER = 0.15  # This and the next are in units of a channel's scale.
MISHAP = 1.5
MISHAP_SHARE = 0.15
LARGEST_INPUT = 5


class StageNetwork(torch.nn.Module):  # type: ignore[misc]
    """A GRU from the frames so far to a probability for each stage."""

    def __init__(self, channels: int, stages: int) -> None:
        super().__init__()
        self.memory = torch.nn.GRU(channels + 1, HIDDEN, batch_first=True)
        self.stage = torch.nn.Linear(HIDDEN, stages)

    @classmethod
    def fit(
        cls, runs: Sequence[Array], paths: Sequence[Path], stages: int, seed: int
    ) -> "StageNetwork":
        """Learn from runs whose stages are known."""
        random = np.random.default_rng(seed)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            network = cls(runs[0].shape[1], stages)
        apart = torch.arange(stages) - torch.arange(stages)[:, None]
        blurred = torch.softmax(-((apart / BLUR) ** 2) / 2, dim=1)
        optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE)
        pad = torch.nn.utils.rnn.pad_sequence
        with _one_thread():
            for _ in range(UPDATES):
                drawn = random.integers(len(runs), size=BATCH)
                batch = [_vary(runs[index], paths[index], random) for index in drawn]
                frames = pad([torch.tensor(run).float() for run, _ in batch], batch_first=True)
                targets = pad([blurred[path] for _, path in batch], batch_first=True)
                loss = -(network(frames) * targets).sum() / targets.sum()
                optimiser.zero_grad()
                torch.autograd.backward(loss)
                torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
                optimiser.step()
        return network

    def forward(self, frames: torch.Tensor) -> torch.Tensor:
        """Log probabilities by run, frame and stage."""
        clock = torch.arange(frames.shape[1]) / self.stage.out_features * 2 - 1
        inputs = [frames.clamp(-LARGEST_INPUT, LARGEST_INPUT), clock.expand(len(frames), -1)]
        return torch.log_softmax(self.stage(self.memory(torch.dstack(inputs))[0]), dim=2)

    def follow(self, frames: Array) -> Array:
        """One run's probabilities, by frame and stage."""
        with torch.no_grad(), _one_thread():
            return np.asarray(self(torch.tensor(frames).float()[None])[0].exp().numpy(), float)

    def weights(self) -> dict[str, Array]:
        """Its parameters, by name."""
        return {name: tensor.numpy() for name, tensor in self.state_dict().items()}

    def restore(self, weights: Mapping[str, Array]) -> None:
        """Take up what `weights` gave."""
        self.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})


def _vary(run: Array, path: Path, random: np.random.Generator) -> tuple[Array, Path]:
    """A run at a wandering tempo, with noise, and with some channels off from some time on.

    The network thus learns to keep its place in a run that is going wrong.
    """
    tempo = np.exp(random.normal(0, TEMPO, 6))
    paces = np.interp(np.linspace(0, 10, 2 * len(run)), np.arange(6), tempo)
    places = np.append(0, paces.cumsum())
    kept = np.append(places[places < len(run) - 1].round().astype(int), len(run) - 1)
    frames = run[kept] + random.normal(0, JITTER, (len(kept), run.shape[1]))
    off = random.random(run.shape[1]) < MISHAP_SHARE
    frames[random.integers(len(kept)) :] += off * random.normal(0, MISHAP, run.shape[1])
    return frames, path[kept]


@contextmanager
def _one_thread() -> Iterator[None]:
    """At this size more threads only spin, and take a core from the robot's control."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)
