//! What the manual says of a built-in or a keyword, so that it is said once.

use crate::syntax::is_name_letter;

const MANUAL: &str = include_str!("../../docs/language.md");

/// As Markdown. `is_call` picks between meanings, as of `cell(row, column)` and the type `cell`.
pub(super) fn explain(word: &str, is_call: bool) -> Option<String> {
    let prose = || MANUAL.split("```").step_by(2).flat_map(|part| part.split("\n\n"));
    let rows = || prose().filter(|block| block.starts_with('|')).flat_map(|table| table.lines().skip(2));
    let is_entry = |code: &str| {
        let rest = code.strip_prefix(word).filter(|rest| !rest.starts_with(is_name_letter));
        rest.is_some_and(|rest| rest.starts_with('(') == is_call)
    };
    let entries = rows().filter(|row| code_in(row.split(" | ").next().unwrap_or(row)).any(is_entry));
    let entries = Vec::from_iter(entries.map(as_paragraph));
    let paragraphs = || prose().filter(|block| !block.starts_with('|'));
    let names = |text: &&str| code_in(text).any(|code| code == word || is_entry(code));
    let mentions = |text: &&str| code_in(text).any(|code| code.split(|it| !is_name_letter(it)).any(|it| it == word));
    let passage = || paragraphs().find(names).or_else(|| rows().chain(paragraphs()).find(mentions));
    let text = if entries.is_empty() { as_paragraph(passage()?) } else { entries.join("\n\n") };
    Some(without_links(&text))
}

fn code_in(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

fn as_paragraph(row: &str) -> String {
    row.trim_matches(['|', ' ', '\n']).replace(" | ", " — ")
}

/// They lead nowhere from an editor.
fn without_links(text: &str) -> String {
    let link = text.split_once("](").and_then(|(before, after)| before.rsplit_once('[').zip(after.split_once(')')));
    link.map_or_else(
        || text.to_owned(),
        |((before, label), (_, after))| [before, label, &without_links(after)].concat(),
    )
}
