//! What the checker hands on besides code.

use super::{PRELUDE, compiled};
use crate::diagnostic::ErrorKind;
use crate::ir::{ColourId, Expectation, HintBody, compile, unused_tiles};
use crate::level::{Dialect, GlyphId, SettingValue};

#[test]
fn the_format_lists_empty_then_colours_then_other_glyphs() {
    let script = compiled(
        "glyph \"*\" = box + mark\ntile any = box + gem\ntile box = \"$\"\ntile gem = \"08\"..\"10\"\nempty = \".\" \"_\"\n\
         tile mark = \"x\" on floor\nlayer floor\noutside = \"-\"\nheader rows n\nformat line\n\
         param n = 1; input aim: grid; let hidden = 2; var v: bool = true\nmove m { win }\nminimise moves within n",
    );
    let format = &script.format;
    assert_eq!(format.glyphs, [".", "_", "$", "08", "09", "10", "x", "*"]);
    assert_eq!((&script.legend[1], &script.legend[7]), (&vec![], &vec![ColourId(1), ColourId(5)]));
    assert_eq!(format.numbered, [2, 3, 4, 5].map(GlyphId));
    assert_eq!((format.outside.concat(), format.header.join(" ")), ("-".into(), "rows n".into()));
    assert_eq!(format.dialects, [Dialect::Line]);
    let settings: Vec<_> = format.settings.iter().map(|setting| (setting.name.as_str(), setting.is_grid)).collect();
    assert_eq!(
        settings,
        [("n", false), ("aim", true), ("v", false), ("main", true), ("floor", true), ("moves_left", false)]
    );
    assert_eq!(script.colours.iter().map(|colour| colour.number).collect::<Vec<_>>(), [0, 1, 8, 9, 10, 1]);
    assert_eq!(script.title, "test");
}

#[test]
fn no_character_of_a_row_or_a_value_is_special() {
    let script = compiled(
        "tile odd = \"#\" \"(\" \"\\\"\" \"{\"\ninput queue: list of colour\nmove m { win }\n\
         level \"one\" expect moves 1, unique # a comment\n  |#(\n\n  # another\n  |\"{\n  with queue = #(\"\n\
         expect after \"m\"\n  |#(\n  |..",
    );
    let own = &script.levels[0];
    assert_eq!(own.level.picture.cells, [1, 2, 3, 4].map(|glyph| Some(GlyphId(glyph))));
    assert_eq!((own.level.line, own.level.settings[0].line), (4, 9));
    assert_eq!(own.level.settings[0].value, SettingValue::Text("#(\"".into()));
    let expected: Vec<_> = own.clauses.iter().map(|clause| &clause.expectation).collect();
    assert!(matches!(expected[..], [Expectation::Optimum(1), Expectation::Unique, Expectation::After { .. }]));
}

#[test]
fn only_a_goal_or_a_reachable_win_ends_a_game_early() {
    let ends_when_stuck = |more: &str| compiled(&format!("{PRELUDE}{more}")).ends_when_stuck;
    assert!(ends_when_stuck("loss none(box)\nprocedure unused() { win }"));
    assert!(!ends_when_stuck("goal none(box)"));
    assert!(!ends_when_stuck("procedure inner() { win }\nprocedure outer() { inner() }\nmove m { outer() }"));
}

#[test]
fn a_commute_may_read_what_never_changes() {
    let condition = "not a in wall and b in start + near(a) and least > 1";
    let hint = format!("let start = gem\nfunction near(c: cell) = c - wall\ncommute c = take(a), take(b): {condition}");
    assert_eq!(compiled(&format!("{PRELUDE}{hint}")).hints.len(), 1);
}

#[test]
fn tiles_are_unused_until_something_mentions_a_colour() {
    let unused = |more: &str| {
        let script = compiled(&format!("{PRELUDE}{more}"));
        unused_tiles(&script).iter().map(|tile| script.tiles[tile.index()].name.clone()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(unused(""), "wall box mark");
    assert_eq!(unused("tile solid = wall + box\nfunction f() = solid\ngoal none(f())"), "mark");
    assert_eq!(unused("move m { if true { put \"x\" at board } }"), "wall box");
}

#[test]
fn added_hints_see_the_script_and_each_other() {
    let added = ["function two() = least".to_owned(), "bound mine = two() / 0".to_owned()];
    let script = compile("test.puzzle", PRELUDE, &added).unwrap();
    let HintBody::Bound(bound) = &script.hints[0].body else { panic!("not a bound") };
    insta::assert_snapshot!(script.error(ErrorKind::Rule, bound.span, "here").into_warning(), @r"
    warning: here
     --> --add:1:14
      |
    1 | bound mine = two() / 0
      |              ^^^^^^^^^
    ");
}
