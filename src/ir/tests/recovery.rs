//! Every independent mistake is reported, and nothing that follows from one.

use super::PRELUDE;
use crate::ir::compile;

/// Exactly the lines that end in `#!` have an error. Lines are joined by ` | `, and a row starts with `>`.
fn assert_marked(lines: &str) {
    let script = format!("{PRELUDE}{}\n", lines.replace(" | ", "\n").replace("\n>", "\n|"));
    let marked = (1..).zip(script.lines()).filter(|(_, line)| line.ends_with("#!")).map(|(number, _)| Some(number));
    let error = compile("test.puzzle", &script, &[]).unwrap_err();
    let found: Vec<_> = error.all().iter().map(crate::Error::line).collect();
    assert_eq!(found, marked.collect::<Vec<_>>(), "{script}\n{error}");
}

#[test]
fn independent_mistakes_are_all_reported() {
    [
        "bound a = sizee(gem) #! | bound b = size(gemm) #! | prune c = nonne(gem) #!",
        "move m { | remove gme #! | if 1 { #! | shift box, 2 #! | } else { | break #! | } | }",
        "move m(c in gme) { #! | remove c | for d in 3 { #! | remove d | put 1 at board #! | } | }",
        "goal 1 #! | tile ball = \"9\"..\"7\" #! | paint box \"red\" #! | goal true #!",
        "function f(a: itn, b: int) { #! | while b { #! | return a | } | return c #! | }",
        "level | >1 | with lest = 1 #! | level #! | level | >1 | expect solved #!",
        "goal ( #! | bound b = 1 + #! | prune p = true | move m { #! |   let a = 1 | let s = 'a' #!",
        "move m { | let a = 1 | require a > > 1 #! | } | bound = 3 #!",
    ]
    .into_iter()
    .for_each(assert_marked);
}

#[test]
fn nothing_follows_from_a_mistake() {
    [
        "let rows = oops #! | let b = size(rows) | goal b == 1 | bound c = b",
        "function size(s: set) = oops #! | goal size(gem) | function g() = size(box) | loss g()",
        "procedure p() { oops() } #! | move m { p() } | restrict r = m: true",
        "move m(a in oops, b in gem) { remove a } #! | commute c = m(a, b), m(x, y): a < x",
        "move m { | var least = oops #! | least += box | choose c in least | remove c | }",
        "start { choose c in gem #! | remove c } | move m { win }",
        "tile ball = \"o\" on flor #! | tile both = ball + box | glyph \"O\" = ball + mark | goal none(both + \"O\") | level | >oO",
        "tile a = b #! | tile b = a | move m { fall a down; fall b down }",
        "tile both = box + oops #! | tile more = both + gem | symmetry s = interchange more",
        "empty hole = \"\" #! | tile dot = \".\" | goal none(hole)",
        "input plan: gird #! | goal at(first(gem), plan) == \"1\" | level | >1 | with plan | >1",
        "move m { score 1 } #! | move n { score 2 } | bonus 3 | level | >1 | expect score 1",
        "maximize score | minimize moves #! | move m { score 1 }",
        "minimize moves within oops #! | level | >1 | with moves_left = 1",
    ]
    .into_iter()
    .for_each(assert_marked);
}

#[test]
fn a_flood_of_mistakes_is_cut_short() {
    for line in ["require oops\n", "require ?\n", "level\n|?\n", "goal true\n"] {
        let error = compile("test.puzzle", &format!("{PRELUDE}{}", line.repeat(5000)), &[]).unwrap_err();
        assert_eq!(error.all().len(), 50, "{line}");
    }
}
