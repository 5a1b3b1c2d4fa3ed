//! The scripts that are built into the library.

macro_rules! scripts {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../puzzles/", $name, ".puzzle")))),*]
    };
}

/// Names and texts, in alphabetical order.
pub(crate) const SCRIPTS: &[(&str, &str)] = &scripts![
    "atomix",
    "ennichi",
    "flood",
    "former",
    "gem-prince",
    "klotski",
    "lights-out",
    "peg-solitaire",
    "pentominoes",
    "puyo",
    "ricochet-robots",
    "rush-hour",
    "samegame",
    "sixteen",
    "sliding-tiles",
    "snakebird",
    "sokoban",
    "theseus",
    "vexed",
    "water-sort",
];

pub(crate) fn text(name: &str) -> Option<&'static str> {
    SCRIPTS.iter().find(|(bundled, _)| *bundled == name).map(|(_, text)| *text)
}
