//! The blank fields of a spreadsheet: which are empty cells, and which only a margin.

use std::io::Read;

use super::alphabet::{Alphabet, Row, WrittenCell};
use super::board::REACH;
use super::format::Dialect;
use super::line::{Kind, Line};
use super::window::Window;
use super::words::{fault, unquoted};

/// `None` is a blank field.
type Fields = Vec<Option<WrittenCell>>;

const SPELL_OUT: &str = "give the empty cells their glyph, and leave an empty line between boards";

/// The fields of a row, or of a line of nothing but delimiters.
fn fields(alphabet: &Alphabet, line: &Line) -> Option<Fields> {
    let delimiter = alphabet.delimiter(&line.text).filter(|_| line.is_blank() || line.row().is_some())?;
    let field = |text: &str| if unquoted(text).is_empty() { Some(None) } else { alphabet.field(text).ok().map(Some) };
    line.text.split(delimiter).map(|text| field(text.trim())).collect()
}

impl<R: Read> Window<R> {
    /// The fields of the lines ahead, for as long as they have some.
    fn sheet(&mut self, through_blank_rows: bool) -> Vec<Fields> {
        let mut line = |index| {
            self.peek(index).filter(|line| through_blank_rows || !line.is_blank())?;
            fields(&self.alphabet, &self.lines[index])
        };
        (0..REACH).map_while(&mut line).collect()
    }

    fn fill(&mut self, sheet: &[Fields], columns: std::ops::Range<usize>) {
        for (line, row) in self.lines.iter_mut().zip(sheet) {
            let cells = row[columns.clone()].iter().map(|cell| cell.unwrap_or(self.alphabet.blank()));
            line.kind = Kind::Row(Row::separated(cells.collect()));
        }
    }

    /// Below a header that gives their number, all fields are cells.
    pub fn fill_headed_fields(&mut self, rows: usize, columns: usize) {
        if self.alphabet.space.is_none() && self.peek(0).is_some_and(|line| line.text.contains([',', ';', '\t'])) {
            let mut sheet = self.sheet(true);
            sheet.truncate(rows);
            if sheet.len() == rows && sheet.iter().all(|row| row.len() == columns) {
                self.fill(&sheet, 0..columns);
            }
        }
    }

    /// Makes empty cells of the blank fields that belong to the board ahead.
    pub fn fill_blank_fields(&mut self) {
        // Where spaces are cells, so is every blank field already.
        if self.alphabet.space.is_some() {
            return;
        }
        let sheet = self.sheet(false);
        let Some(width) = sheet.first().map(Vec::len) else { return };
        let (line, is_tabbed) = (self.lines[0].number, self.alphabet.delimiter(&self.lines[0].text) == Some('\t'));
        let left = sheet.iter().filter_map(|row| row.iter().position(Option::is_some)).min().unwrap_or(0);
        let right =
            sheet.iter().filter_map(|row| row.iter().rposition(Option::is_some)).max().map_or(0, |last| last + 1);
        let inside =
            sheet.iter().flat_map(|row| row.iter().take(right).skip(left)).filter(|cell| cell.is_none()).count();
        let spells_empty = sheet.iter().flatten().flatten().any(|&cell| self.format.is_empty(cell.glyph()));
        let is_even = sheet.iter().all(|row| row.len() == width);
        let is_sparse = self.format.has(Dialect::Sparse);

        // Several tabs may only line the columns up.
        let same = |shape: fn(&Fields) -> Vec<bool>| sheet.iter().all(|row| shape(row) == shape(&sheet[0]));
        let same_count = same(|row| row.iter().flatten().map(|_| true).collect());
        let same_places = same(|row| row.iter().map(Option::is_some).collect());
        let is_layout = !is_even || (is_tabbed && if spells_empty { same_count } else { same_places && !is_sparse });

        if !is_layout && !spells_empty && (is_sparse || inside > 1) {
            return self.fill_whole_sheet(line, width);
        }
        if !is_layout {
            self.fill(&sheet, left..right.max(left));
        }
        let has_margin = left > 0 || right < width || self.blank_rows_above > 0 || self.sheet(true).len() > sheet.len();
        let doubt = match (spells_empty, inside > 0) {
            (true, true) if !is_layout => "this board has both blank fields and glyphs for its empty cells",
            (false, true) if is_layout && is_tabbed => {
                "tabs that follow each other are read as one, not as empty cells"
            }
            (false, _) if has_margin => "the blank fields round this board are read as a margin, not as empty cells",
            _ => return,
        };
        self.doubts.push(fault(line, doubt).with_help(SPELL_OUT));
    }

    fn fill_whole_sheet(&mut self, line: usize, width: usize) {
        let mut sheet = self.sheet(true);
        sheet.truncate(sheet.iter().take_while(|row| row.len() == width).count());
        let is_blank = |row: &Fields| row.iter().all(Option::is_none);
        if let Some(gap) = sheet.windows(2).position(|pair| is_blank(&pair[0]) && !is_blank(&pair[1])) {
            let doubt = fault(line + gap, "these blank fields are read as a row of the board, not as its end");
            self.doubts.push(doubt.with_help(SPELL_OUT));
        }
        self.fill(&sheet, 0..width);
        for above in 1..=self.blank_rows_above.min(REACH) {
            let row = Row::separated(vec![self.alphabet.blank(); width]);
            self.lines.push_front(Line::bare(line.saturating_sub(above), Kind::Row(row)));
        }
    }
}
