"""`devrobo forget` on a memory with no nodes running."""

from felt_world import World, playing_in, ring

from devrobo.memory.reader import MemoryReader
from devrobo_cli.forget import forget


def test_forgetting_one_action_keeps_the_states_that_were_found_in_use(tmp_path):
    world = World(ring(2), [0, 1])
    with playing_in(world, tmp_path) as playing:
        playing.settle()
        sensing, [last] = playing.means.memory.sensing(), playing.means.memory.latest(1)
    forget(action=[last.id], memory=tmp_path)
    with MemoryReader(tmp_path) as memory:
        assert memory.latest(1)[0].error
        assert sensing and memory.sensing() == sensing
        assert memory.described().states == []
