//! The readers on levels of our own making. A level is shown as `title: row/row name=value`, a fault as `!LINE message`,
//! and a warning as `?LINE message` after its level.

mod dialects;
mod grids;
mod pastes;
mod random;
mod sokoban;
mod streams;

use std::io::Read;
use std::sync::Arc;

use super::{BadLevel, Dialect, Format, GlyphId, Level, Picture, Reader, SettingName, SettingValue};
use crate::diagnostic::Severity;

const CAPITALS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// A format with a glyph for each character. A setting that ends in `:` is a grid.
fn format(glyphs: &str, header: &str, dialects: &[Dialect], settings: &str) -> Format {
    let setting = |name: &str| SettingName { name: name.replace(':', ""), is_grid: name.ends_with(':') };
    Format {
        glyphs: glyphs.chars().map(String::from).collect(),
        empties: 1,
        outside: Vec::new(),
        numbered: (1..glyphs.chars().count() as u16).map(GlyphId).collect(),
        header: header.split_whitespace().map(String::from).collect(),
        dialects: dialects.to_vec(),
        settings: settings.split_whitespace().map(setting).collect(),
        truths: vec!["pushes".into()],
    }
}

fn digits() -> Format {
    format(".123456789", "", &[], "least target:")
}

fn gems() -> Format {
    format(".0123456789", "rows columns colours", &[], "least")
}

fn blocks() -> Format {
    format(&format!(".{CAPITALS}"), "rows columns n", &[], "n swaps")
}

fn flood() -> Format {
    format(".0123456789", "", &[Dialect::Line, Dialect::TathamFlood], "limit")
}

fn tiles() -> Format {
    let glyphs = (0..=255).map(|tile| tile.to_string()).collect();
    Format { glyphs, ..format("", "", &[Dialect::Line, Dialect::TathamFifteen], "gap_last") }
}

fn sokoban() -> Format {
    format(" #$@.*+", "", &[Dialect::Xsb], "pushes")
}

fn pegs() -> Format {
    Format { outside: vec![" ".into()], ..format(".o", "", &[Dialect::Ragged, Dialect::TathamPegs], "") }
}

fn cars() -> Format {
    format(&format!(".ox{CAPITALS}"), "", &[Dialect::Fogleman], "")
}

fn vexed() -> Format {
    format(".#abcdefghijklmnopqrstuvwxyz", "", &[Dialect::Vexed], "")
}

fn levels(format: &Format, input: impl Read) -> Vec<Result<Level, BadLevel>> {
    Reader::new(Arc::new(format.clone()), "pack.txt", input).collect()
}

fn drawn(format: &Format, picture: &Picture) -> String {
    picture.cells.chunks(picture.columns).map(|row| format.row_text(row)).collect::<Vec<_>>().join("/")
}

fn shown(format: &Format, input: impl Read) -> Vec<String> {
    let show = |(index, level): (usize, Result<Level, BadLevel>)| match level {
        Ok(level) => {
            assert_eq!(level.position, index + 1);
            let title = level.title.map(|title| title + ": ").unwrap_or_default();
            let text =
                level.settings.iter().fold(title + &drawn(format, &level.picture), |text, setting| {
                    match &setting.value {
                        SettingValue::Text(value) => format!("{text} {}={value}", setting.name),
                        SettingValue::Picture(picture) => format!("{text} {}={}", setting.name, drawn(format, picture)),
                    }
                });
            level.warnings.iter().fold(text, |text, warning| {
                assert_eq!((warning.severity(), warning.file()), (Severity::Warning, Some("pack.txt")));
                format!("{text} ?{} {}", warning.line().unwrap_or(0), warning.message())
            })
        }
        Err(BadLevel { position, error, .. }) => {
            assert_eq!((position, error.file()), (index + 1, Some("pack.txt")));
            format!("!{} {error}", error.line().unwrap_or(0))
        }
    };
    levels(format, input).into_iter().enumerate().map(show).collect()
}

/// A wanted fault or warning is its line and any part of its message.
#[track_caller]
fn reads(format: &Format, text: &str, wanted: &[&str]) {
    let found = shown(format, text.as_bytes());
    let agrees = |(found, wanted): (&String, &&str)| match wanted.split_once(' ') {
        Some((line, words)) if line.starts_with('!') => found.starts_with(&format!("{line} ")) && found.contains(words),
        _ => match (wanted.split_once(" ?"), found.split(" ?").collect::<Vec<_>>().as_slice()) {
            (Some((level, warning)), &[found_level, found]) => {
                let (line, words) = warning.split_once(' ').unwrap();
                found_level == level && found.starts_with(&format!("{line} ")) && found.contains(words)
            }
            _ => found == wanted,
        },
    };
    assert!(
        found.len() == wanted.len() && found.iter().zip(wanted).all(agrees),
        "{text}\n found {found:?}\nwanted {wanted:?}"
    );
}
