//! Writing levels into a script's text. The rest of the text stays as it is.

use std::ops::Range;

use serde::Serialize;

use super::easel::PaintedGrid;
use super::usage;
use crate::diagnostic::{Error, Span};
use crate::explorer::Pack;
use crate::level::{self, Format, GlyphId, Level, Picture, SettingValue};
use crate::solve::Puzzle;
use crate::syntax::tree::{DeclarationKind, LevelLine};
use crate::syntax::{self, MAX_SCRIPT};

const INDENT: &str = "    ";

#[derive(Serialize)]
pub(super) struct Rewritten {
    script: String,
    /// How many levels it now has.
    levels: usize,
}

fn text_of(puzzle: &Puzzle) -> &str {
    &puzzle.script.sources[0].text
}

/// Where each of the script's levels stands, and its lines.
fn written_levels(puzzle: &Puzzle) -> impl Iterator<Item = (Span, Vec<LevelLine>)> {
    let declarations = syntax::parse(text_of(puzzle), 0).unwrap_or_default();
    declarations.into_iter().filter_map(|declaration| match declaration.kind {
        DeclarationKind::Level { lines, .. } => Some((declaration.span, lines)),
        _ => None,
    })
}

/// The script with other rows for one grid of one of its own levels.
pub(super) fn painted(puzzle: &Puzzle, position: usize, grid: PaintedGrid) -> Result<String, Error> {
    let (text, format) = (text_of(puzzle), &puzzle.script.format);
    let lines = written_levels(puzzle).nth(position.wrapping_sub(1)).map(|(_, lines)| lines).unwrap_or_default();
    let old = rows_of(text, &lines, grid.name.as_deref()).ok_or_else(|| usage("the script has no such level"))?;
    let rows = grid.cells.len().checked_div(grid.columns).filter(|rows| rows * grid.columns == grid.cells.len());
    let is_known = grid.cells.iter().flatten().all(|&glyph| usize::from(glyph) < format.glyphs.len());
    let rows = rows.filter(|&rows| rows > 0 && is_known).ok_or_else(|| usage("bad request: that is no grid"))?;
    let cells = grid.cells.iter().map(|cell| cell.map(GlyphId)).collect();
    let indent = &text[text[..old.start].rfind('\n').map_or(0, |end| end + 1)..old.start];
    let rows = rows_text(format, &Picture { rows, columns: grid.columns, cells }, indent);
    Ok([&text[..old.start], rows[indent.len()..].trim_end_matches('\n'), &text[old.end..]].concat())
}

/// From the first `|` of a grid's rows to the end of the last. The board has no name.
fn rows_of(text: &str, lines: &[LevelLine], name: Option<&str>) -> Option<Range<usize>> {
    let is_row = |line: &LevelLine| matches!(line, LevelLine::Row(_));
    let mut runs = lines.chunk_by(|_, next| is_row(next));
    let rows = runs.find_map(|run| match (run, name) {
        ([LevelLine::Setting { name: own, value: None }, rows @ ..], _) => (name == Some(&own.text)).then_some(rows),
        (_, None) => run.iter().position(is_row).map(|first| &run[first..]),
        _ => None,
    })?;
    let (LevelLine::Row(first), LevelLine::Row(last)) = (rows.first()?, rows.last()?) else { return None };
    let line_start = text[..first.span.start as usize].rfind('\n').map_or(0, |end| end + 1);
    Some(line_start + text[line_start..].find('|')?..last.span.end as usize)
}

/// In the plainest spelling that reads back as the same picture: spaces at its edge would be taken for layout.
fn rows_text(format: &Format, picture: &Picture, indent: &str) -> String {
    let plain: String = picture.cells.chunks(picture.columns).map(|row| format.row_text(row) + "\n").collect();
    let reads_back = |text: &String| {
        level::picture(format, "", &text.lines().map(|row| (0, row)).collect::<Vec<_>>())
            .is_ok_and(|read| read == *picture)
    };
    let dashed = plain.replace(' ', "-");
    let text = [plain, dashed].into_iter().find(reads_back).unwrap_or_else(|| format.picture_text(picture));
    text.lines().map(|row| format!("{indent}|{row}\n")).collect()
}

/// With a blank line above it.
fn declaration(format: &Format, level: &Level) -> String {
    let escaped = |letter: char| "\"\\{}".contains(letter).then_some('\\').into_iter().chain([letter]);
    let title = level.title().map(|title| format!(" \"{}\"", title.chars().flat_map(escaped).collect::<String>()));
    let mut text = format!("\nlevel{}\n{}", title.unwrap_or_default(), rows_text(format, &level.picture, INDENT));
    for setting in &level.settings {
        text += &match &setting.value {
            SettingValue::Text(value) => format!("{INDENT}with {} = {value}\n", setting.name),
            SettingValue::Picture(grid) => {
                format!("{INDENT}with {}\n{}", setting.name, rows_text(format, grid, INDENT))
            }
        };
    }
    text
}

/// The script with a copy of a level after its own.
pub(super) fn with_level(puzzle: &Puzzle, level: &Level) -> Rewritten {
    let script = text_of(puzzle).trim_end_matches('\n').to_owned() + "\n" + &declaration(&puzzle.script.format, level);
    Rewritten { script, levels: puzzle.levels().count() + 1 }
}

/// The script with the pack's levels in place of its own: those that can be read, and as many as fit in `most_bytes`.
pub(super) fn with_pack(pack: &Pack, most_bytes: usize) -> Rewritten {
    let (text, mut script, mut from) = (text_of(&pack.puzzle), String::new(), 0);
    for (span, _) in written_levels(&pack.puzzle) {
        script += &text[from..span.start as usize];
        from = span.end as usize;
    }
    script = (script + &text[from..]).trim_end().to_owned() + "\n";
    let mut levels = 0;
    for level in pack.levels.iter().flatten().map(|level| declaration(&pack.puzzle.script.format, level)) {
        if script.len() + level.len() > most_bytes.min(MAX_SCRIPT) {
            break;
        }
        script += &level;
        levels += 1;
    }
    Rewritten { script, levels }
}
