//! The scripts that are built into the library.

use super::subject::digest;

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

/// How the digests of the texts that these had in earlier releases begin. A checkpoint of one goes on under its name.
const EARLIER_TEXTS: &[(&str, &str)] = &[
    ("ennichi", "acf3c6e23ae36e7d"),
    ("former", "7e87ee7673fbca4a"),
    ("klotski", "b950cb5f93c18788"),
    ("pentominoes", "2d00512080777bfd"),
    ("puyo", "a1370f7a42cfca08"),
    ("ricochet-robots", "6807df614a6424c7"),
    ("rush-hour", "aa93eab804e385da"),
    ("sliding-tiles", "146120d07dc0bb01"),
    ("sliding-tiles", "414df6f6f1bc1826"),
    ("snakebird", "5296dd3e43572210"),
    ("sokoban", "ba83f3f0e333c887"),
    ("theseus", "351103aa80cd795a"),
];

/// Whether `now` is a bundled script, and `earlier` is what that once was.
pub(crate) fn succeeds(now: &str, earlier: &str) -> bool {
    let earlier = digest(earlier);
    EARLIER_TEXTS.iter().any(|(name, start)| earlier.starts_with(start) && text(name) == Some(now))
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_text_changes_without_a_note_of_the_earlier_one() {
        let all: String = super::SCRIPTS.iter().map(|(_, text)| *text).collect();
        assert_eq!(&super::digest(&all)[..16], "616558a3ebbc6d77", "add the released text's digest to `EARLIER_TEXTS`");
    }
}
