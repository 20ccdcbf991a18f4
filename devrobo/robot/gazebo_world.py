"""Finds and reads the SDF world in which Gazebo puts the rig."""

from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from devrobo.errors import BadInputError
from devrobo.resources import share_directory


def default_world() -> Path:
    """The shipped world: a floor and a light."""
    return share_directory() / "config/worlds/lab.sdf"


def read_world(path: Path) -> Element:
    """The `<sdf>` element of a file that holds one named world."""
    # Worlds use prefixes such as `gz:` undeclared, which ElementTree's own parser refuses.
    parser, tree = expat.ParserCreate(), TreeBuilder()
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.CharacterDataHandler = tree.data
    try:
        with path.open("rb") as file:
            parser.ParseFile(file)
    except (OSError, expat.ExpatError, LookupError, ValueError) as error:
        raise BadInputError(f"The world file {path} cannot be read: {error}") from None
    sdf = tree.close()
    if sdf.tag != "sdf" or len(sdf.findall("world")) != 1 or sdf.find("world[@name]") is None:
        raise BadInputError(
            f'The world file {path} must hold one <world name="..."> inside <sdf>. '
            f"{default_world()} is an example."
        )
    return sdf
