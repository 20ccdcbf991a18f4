"""Where the three kinds of work are done."""

from devrobo.config import Section, Vector
from devrobo.robot.arms import Arms
from devrobo.scenarios.book.hands import Workplace
from devrobo.scenarios.drawer import hand as drawer

FROM_FACE = 0.108  # To a stowed book's middle. Its far edge is then over a closed handle.


class Table(Section):
    """The toys lie on the left, the book in the middle and the cabinet on the right.

    Attributes:
        toys_beyond: The y past which only work on the toys takes the left hand's fingers.
        via: Where a carried book passes from the middle to the right, clear of the arm's base.
    """

    book: Workplace
    cabinet: drawer.Workplace
    toys_beyond: float
    via: Vector

    @property
    def tray(self) -> Workplace:
        """The floor of the open drawer, as a place to put the book down."""
        cabinet = self.cabinet
        x, y, z = cabinet.front - FROM_FACE * cabinet.inward
        clear_height = cabinet.clear_height - cabinet.floor
        changes = {"centre": (x, y, z + cabinet.floor), "clear_height": clear_height}
        return self.book.model_copy(update=changes)

    def is_at_cabinet(self, arms: Arms) -> bool:
        """Whether the right hand is on the cabinet's side of the table."""
        return bool(arms.pose(drawer.ARM, "thumb").position[1] < self.via[1])
