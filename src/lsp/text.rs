//! Between bytes and the protocol's positions, which count lines and UTF-16 units.

use std::ops::Range;

use serde_json::{Value, json};

use crate::diagnostic::Span;
use crate::syntax::is_name_letter;

pub(super) struct EditedText {
    pub whole: String,
    /// A lone carriage return ends a line too.
    line_starts: Vec<usize>,
}

impl EditedText {
    pub fn new(text: &str) -> Self {
        // Spans do not count a byte-order mark. A no-break space is as long to the editor, and means as little.
        let whole = text.strip_prefix('\u{feff}').map_or_else(|| text.to_owned(), |rest| format!("\u{a0}{rest}"));
        let ends = whole.match_indices(['\r', '\n']).filter(|&(at, _)| !whole[at..].starts_with("\r\n"));
        Self { line_starts: std::iter::once(0).chain(ends.map(|(at, _)| at + 1)).collect(), whole }
    }

    pub fn at(&self, span: Span) -> &str {
        &self.whole[span.start as usize..span.end as usize]
    }

    /// From 0.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    /// Without its end. Past the last line, it is empty.
    pub fn line(&self, line: usize) -> Range<usize> {
        let start = self.line_starts.get(line).copied().unwrap_or(self.whole.len());
        start..start + self.whole[start..].find(['\r', '\n']).unwrap_or(self.whole.len() - start)
    }

    /// The line that an error means by this number, which counts only line feeds, from 1.
    pub fn numbered_line(&self, number: usize) -> Range<usize> {
        self.line(self.line_of(self.whole.split_inclusive('\n').take(number.saturating_sub(1)).map(str::len).sum()))
    }

    pub fn offset(&self, position: &Value) -> usize {
        let number = |name: &str| position[name].as_u64().unwrap_or(0) as usize;
        let (line, mut units) = (self.line(number("line")), 0);
        let beyond = self.whole[line.clone()].char_indices().find(|(_, letter)| {
            units += letter.len_utf16();
            units > number("character")
        });
        beyond.map_or(line.end, |(at, _)| line.start + at)
    }

    pub fn position(&self, offset: usize) -> Value {
        let offset = self.whole.floor_char_boundary(offset);
        let line = self.line_of(offset);
        json!({"line": line, "character": self.whole[self.line_starts[line]..offset].encode_utf16().count()})
    }

    pub fn range(&self, bytes: Range<usize>) -> Value {
        json!({"start": self.position(bytes.start), "end": self.position(bytes.end)})
    }

    pub fn range_of(&self, span: Span) -> Value {
        self.range(span.start as usize..span.end as usize)
    }

    /// The letters of a name on both sides of a position, which may be none.
    pub fn word(&self, position: &Value) -> Span {
        let (before, after) = self.whole.split_at(self.offset(position));
        let end = self.whole.len() - after.trim_start_matches(is_name_letter).len();
        Span { start: before.trim_end_matches(is_name_letter).len() as u32, end: end as u32 }
    }
}
