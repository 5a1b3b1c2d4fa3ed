//! A file of levels, read one level at a time.

use std::io::Read;
use std::sync::Arc;

use super::text::Lines;
use super::{Format, GlyphId, Level, MAX_SIDE, Picture, Setting, SettingValue};
use crate::diagnostic::{Error, ErrorKind};

/// A level that could not be read. It keeps its place in the file.
#[derive(Clone, Debug)]
pub(crate) struct BadLevel {
    pub position: usize,
    pub title: Option<String>,
    pub error: Error,
}

/// The levels of a file, in order.
pub(crate) struct Reader<R: Read> {
    format: Arc<Format>,
    file: Arc<str>,
    lines: Option<Lines<R>>,
    position: usize,
}

impl<R: Read> Reader<R> {
    /// `name` is what errors call the file.
    pub fn new(format: Arc<Format>, name: &str, input: R) -> Self {
        Self { format, file: name.into(), lines: Some(Lines::new(name, input, 1 << 18)), position: 0 }
    }

    fn read(&mut self) -> Result<Option<Level>, Error> {
        let (mut rows, mut settings, mut height, mut text) = (Vec::new(), Vec::new(), None, String::new());
        while let Some(mut lines) = self.lines.take() {
            let Some(line) = lines.read(&mut text)? else { break };
            self.lines = Some(lines);
            let numbers: Vec<usize> = text.split_whitespace().map_while(|word| word.parse().ok()).collect();
            if text.trim().is_empty() || text.starts_with(';') {
                if !rows.is_empty() {
                    break;
                }
            } else if rows.is_empty()
                && height.is_none()
                && numbers.len() > 1
                && numbers.len() == self.format.header.len()
            {
                for (name, &number) in self.format.header.iter().zip(&numbers) {
                    if name == "rows" {
                        height = Some(number);
                    } else if self.format.settings.iter().any(|setting| setting.name == *name) {
                        settings.push(Setting {
                            name: name.clone(),
                            value: SettingValue::Text(number.to_string()),
                            line,
                        });
                    }
                }
            } else {
                rows.push((line, text.clone()));
                if Some(rows.len()) == height || rows.len() > MAX_SIDE {
                    break;
                }
            }
        }
        let Some(&(line, _)) = rows.first() else { return Ok(None) };
        let rows: Vec<_> = rows.iter().map(|(line, text)| (*line, text.as_str())).collect();
        let picture = picture(&self.format, &self.file, &rows)?;
        Ok(Some(Level { position: self.position, title: None, file: self.file.clone(), line, picture, settings }))
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Level, BadLevel>;

    fn next(&mut self) -> Option<Self::Item> {
        self.position += 1;
        self.read().map_err(|error| BadLevel { position: self.position, title: None, error }).transpose()
    }
}

/// Reads rows, each with its line number, that are known to be exactly one picture.
pub(crate) fn picture(format: &Format, file: &str, rows: &[(usize, &str)]) -> Result<Picture, Error> {
    let spaces = format.glyphs.iter().chain(&format.outside).any(|glyph| glyph == " ");
    let mut grid: Vec<Vec<_>> = Vec::new();
    for &(line, text) in rows {
        let refuse = |message: String| Error::new(ErrorKind::Input, message).in_file(file, Some(line));
        let cell = |word: &str| match format.glyphs.iter().position(|glyph| glyph == word) {
            Some(index) => Ok(Some(GlyphId(index as u16))),
            None if format.outside.iter().any(|glyph| glyph == word) => Ok(None),
            None => Err(refuse(format!("`{word}` is not a glyph of this puzzle"))),
        };
        let row: Result<Vec<_>, _> = if format.is_compact() {
            text.trim_end().split_inclusive(|_| true).filter(|&word| spaces || word != " ").map(cell).collect()
        } else {
            text.split_whitespace().map(cell).collect()
        };
        let row = row?;
        if !spaces && grid.first().is_some_and(|first| first.len() != row.len()) {
            return Err(refuse("this row's length differs from the first row's".into()));
        }
        grid.push(row);
    }
    let columns = grid.iter().map(Vec::len).max().unwrap_or(0);
    let padding = format.outside.is_empty().then_some(GlyphId(0));
    grid.iter_mut().for_each(|row| row.resize(columns, padding));
    Ok(Picture { rows: grid.len(), columns, cells: grid.concat() })
}
