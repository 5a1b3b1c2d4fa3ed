//! What an editor is told of names.

use fastrand::Rng;

use super::{PRELUDE, bundled};
use crate::ir::outline;

/// The lines, from 1, of all the mentions of the name that starts `marker`.
fn lines_of(text: &str, marker: &str) -> Vec<usize> {
    let outline = outline(text);
    let symbol = outline.symbol(text.find(marker).unwrap() as u32).expect(marker);
    outline.mentions_of(symbol).map(|span| text[..span.end as usize].lines().count()).collect()
}

fn renaming(text: &str, marker: &str, name: &str) -> Result<(), String> {
    let outline = outline(text);
    outline.check_renaming(text, outline.symbol(text.find(marker).unwrap() as u32).unwrap(), name)
}

/// A mention that the outline missed would be left with a name that no longer exists.
#[test]
fn every_name_of_every_bundled_script_and_example_can_be_renamed() {
    let pages = [include_str!("../../../docs/language.md"), include_str!("../../../docs/knowledge.md")];
    let examples =
        pages.iter().flat_map(|page| page.split("```puzzle\n").skip(1)).filter_map(|it| it.split("```").next());
    for text in bundled().iter().map(String::as_str).chain(examples) {
        let outline = outline(text);
        assert!(outline.symbols.len() > 1, "{text}");
        for symbol in outline.symbols.values() {
            let name = &text[symbol.span.start as usize..symbol.span.end as usize];
            assert_eq!(outline.check_renaming(text, symbol, "unheard_of"), Ok(()), "`{name}` in {text:.80}");
        }
    }
}

#[test]
fn one_word_may_be_several_names() {
    let text = format!(
        "{PRELUDE}function least(least: int) = least\nbound a = least((least))\nheader rows columns least\n\
         level expect solvable with least = 1\n|1\nwith least = 3\nwith floor\n|x\n"
    );
    assert_eq!(lines_of(&text, "least = 2"), [2, 5, 6, 7, 9]);
    assert_eq!(lines_of(&text, "least(least:"), [4, 5]);
    assert_eq!(lines_of(&text, "least: int"), [4, 4]);
    assert_eq!(lines_of(&text, "floor;"), [1, 2, 10]);
}

#[test]
fn no_renaming_changes_a_meaning() {
    let text = format!("{PRELUDE}function tall(n: int) = n + rows + least\n");
    assert_eq!(renaming(&text, "n: int)", "size"), Ok(()));
    for (name, why) in [("least", "already means"), ("rows", "already means"), ("2n", "a digit"), ("", "a digit")] {
        assert!(renaming(&text, "n: int)", name).unwrap_err().contains(why), "{name}");
    }
    assert!(renaming(&text, "gem", "box").unwrap_err().contains("declared twice"));
    assert!(renaming(&format!("{text}goal any(nothing_known + gem)"), "gem", "jewel").unwrap_err().contains("errors"));
}

#[test]
fn a_half_typed_line_hides_only_itself() {
    let text = format!(
        "{PRELUDE}move push(d in orthogonal) {{\n    require any(box &\n    shift box, d\n}}\ngoal none(box)\n"
    );
    assert_eq!(lines_of(&text, "box = ").last(), Some(&8));
    let text = text.replace("any(box &", "any box");
    assert_eq!(lines_of(&text, "d in orth"), [4, 6]);
}

#[test]
fn any_part_of_a_script_has_an_outline_of_its_own_words() {
    let mut random = Rng::with_seed(17);
    for whole in bundled().iter().flat_map(|text| [text; 12]) {
        let from = whole.floor_char_boundary(random.usize(..whole.len()));
        let text = [&whole[..from], "🙂", &whole[whole.ceil_char_boundary(from + random.usize(..60))..]];
        let text = text.concat().replace('🙂', if random.bool() { "🙂" } else { "" });
        let outline = outline(&text);
        for symbol in outline.symbols.values() {
            let word = |span: crate::diagnostic::Span| &text[span.start as usize..span.end as usize];
            assert!(outline.mentions_of(symbol).all(|span| word(span) == word(symbol.span)), "{text}");
        }
    }
}
