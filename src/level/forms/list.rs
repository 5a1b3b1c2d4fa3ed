//! Boards as a program prints them: lists in JSON, Python, NumPy or C.

use super::literal::{Item, Parser, is_opener};
use super::source::FormInput;
use crate::level::alphabet::{Row, WrittenCell};
use crate::level::line::{Kind, Line, pair};
use crate::level::words::{excerpt, fault};

/// The keys under which an object may hold its board.
const BOARD_KEYS: [&str; 6] = ["board", "grid", "rows", "start", "level", "levels"];

pub(super) fn read(source: &mut FormInput) -> Option<Vec<Line>> {
    let body = source.text.trim();
    if !body.contains(is_opener)
        || matches!(source.marker, Some(Kind::Setting { name, .. }) if !source.format.is_grid(name))
    {
        return None;
    }
    let (name, body) = pair(body).map_or((None, body), |(name, _, value)| (Some(name), value));
    let call = body.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '.' | '_'));
    let start = if call.len() < body.len() { call.strip_prefix('(')? } else { body };
    let inside = start.strip_prefix(|letter| is_opener(letter) && source.alphabet.letter(letter).is_none())?;
    // Anything less is a list only if it turns out to be a row: `[Easy]` and `(3 of 5)` are titles.
    let is_nested = inside.trim_start().chars().next().is_none_or(is_opener)
        || (!start.starts_with('(') && inside.trim_start().starts_with(['"', '\'']));

    let mut parser = Parser::default();
    let (mut parsed, mut taken) = (parser.feed(source.line, body), 0);
    while is_nested && parsed.is_ok() && parser.is_open() {
        // NumPy leaves a blank line between boards.
        let resumes = source.below.peek(taken).is_some_and(|text| !text.trim().is_empty())
            || source.below.peek(taken + 1).is_some_and(|text| text.trim_start().starts_with(is_opener));
        let Some(text) = source.below.peek(taken).filter(|_| resumes) else { break };
        taken += 1;
        parsed = parser.feed(source.line + taken, text);
    }
    let mut lines = Vec::new();
    match parsed.and_then(|()| parser.finish(source.line)) {
        Ok(items) => lay_out(source, source.line, &items, &mut lines),
        Err(error) if is_nested && (taken > 0 || body.contains(',')) => {
            lines.extend([Kind::Broken(error), Kind::Boundary].map(|kind| Line::bare(source.line, kind)));
        }
        Err(_) => return None,
    }
    let cells: usize = lines.iter().filter_map(Line::width).sum();
    let glyphs = inside.split([',', ' ', ']']).filter(|word| source.alphabet.word(word).is_ok()).count();
    let is_damaged_row = start.starts_with('[') && start.ends_with([']', ',']) && glyphs > 1 && start.contains(',');
    let is_board = match is_nested {
        true => cells > 0 || taken > 0 || body.contains(','),
        false => cells > 1 + usize::from(start.starts_with('(')) || is_damaged_row,
    };
    if !is_board {
        return None;
    }
    source.take(taken);
    // A list of rows stands by itself, but a list that is one row joins its neighbours.
    let edge = |lines: &[Line]| lines.last().map(|line| Line::bare(line.number, Kind::Boundary));
    let (before, after) =
        if is_nested || lines.len() > 1 { (edge(&lines[..lines.len().min(1)]), edge(&lines)) } else { (None, None) };
    let label = name
        .filter(|name| !BOARD_KEYS.contains(name) || source.format.is_grid(name))
        .map(|name| source.plain(source.line, &format!("{name}:")));
    Some(label.into_iter().chain(before).chain(lines).chain(after).collect())
}

/// Adds the lines that a plain file would have for a list.
fn lay_out(source: &mut FormInput, line: usize, items: &[Item], lines: &mut Vec<Line>) {
    if items.iter().any(|item| matches!(item, Item::Key(_))) {
        return lay_out_object(source, line, items, lines);
    }
    let scalars: Vec<&str> = items.iter().filter_map(Item::scalar).collect();
    if scalars.len() == items.len() {
        let is_row = |item: &Item| matches!(item, Item::Text(text) if cell(source, text).is_err());
        if 2 * items.iter().filter(|item| is_row(item)).count() >= items.len().max(1) {
            return lines.extend(scalars.iter().map(|text| source.row(line, source.alphabet.row(text))));
        }
        let cells: Result<_, _> = scalars.iter().map(|text| cell(source, text)).collect();
        return lines.push(source.row(line, cells.map(Row::separated)));
    }
    for (index, item) in items.iter().enumerate() {
        let Item::List(line, inner) = item else {
            lines.push(Line::bare(line, Kind::Broken(fault(line, "this list mixes cells with lists"))));
            continue;
        };
        let start = lines.len();
        lay_out(source, *line, inner, lines);
        let is_board = lines.len() > start + 1 || inner.iter().any(|item| item.scalar().is_none());
        if is_board && index + 1 < items.len() {
            lines.push(Line::bare(*line, Kind::Blank));
        }
    }
}

/// An object gives a board, and may give its title and its settings.
fn lay_out_object(source: &mut FormInput, line: usize, items: &[Item], lines: &mut Vec<Line>) {
    let entries =
        || items.windows(2).filter_map(|pair| if let Item::Key(key) = &pair[0] { Some((key, &pair[1])) } else { None });
    let board = entries().find_map(|(key, value)| match value {
        Item::List(line, rows) if BOARD_KEYS.contains(&key.as_str()) => Some((key, *line, rows)),
        _ => None,
    });
    let Some((board_key, board_line, rows)) = board else {
        let error = fault(line, "this object holds no board").with_help("give it a list of rows under `board`");
        return lines.push(Line::bare(line, Kind::Broken(error)));
    };
    lay_out(source, board_line, rows, lines);
    lines.push(Line::bare(line, Kind::Boundary));
    for (key, value) in entries().filter(|(key, _)| *key != board_key) {
        let is_setting = source.format.settings.iter().any(|setting| setting.name == *key);
        match value {
            Item::List(line, rows) if source.format.is_grid(key) => {
                lines.push(Line::bare(*line, Kind::GridSetting(key.clone())));
                lay_out(source, *line, rows, lines);
                lines.push(Line::bare(*line, Kind::Boundary));
            }
            _ if is_setting => lines.push(Line::bare(line, Kind::Setting { name: key.clone(), value: value.joined() })),
            Item::Text(title) if key == "title" || key == "name" => lines.push(source.title(line, title)),
            Item::List(line, rows) if rows.iter().any(|row| row.scalar().is_none()) => {
                source
                    .doubts
                    .push(fault(*line, format!("this puzzle has no grid `{}`, so it is left out", excerpt(key))));
            }
            _ => {}
        }
    }
}

fn cell(source: &FormInput, text: &str) -> Result<WrittenCell, String> {
    source.alphabet.field(text).or_else(|flaw| match text {
        "null" | "None" => source.alphabet.field(""),
        "true" | "True" => source.alphabet.word("1"),
        "false" | "False" => source.alphabet.word("0"),
        _ => Err(flaw),
    })
}
