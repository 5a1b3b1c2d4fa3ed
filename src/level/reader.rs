//! A file of levels, read one level at a time in constant memory.

use std::io::Read;
use std::sync::Arc;

use super::board::{Board, Level, Picture, Setting, SettingValue};
use super::doubts::{self, GridOutline};
use super::format::{Dialect, Format};
use super::grid::{assemble, glyph_list, square};
use super::line::{Kind, Line};
use super::notes::{Notes, declared_title};
use super::prose::Prose;
use super::squares::is_square;
use super::window::Window;
use super::words::{excerpt, fault, named};
use crate::diagnostic::{Error, ErrorKind};

/// A level that could not be read. It keeps its place in the file.
#[derive(Clone, Debug)]
pub(crate) struct BadLevel {
    pub position: usize,
    pub title: Option<String>,
    pub error: Error,
}

/// The levels of a file, in order. A file with no level, binary data or an I/O failure ends with one error.
pub(crate) struct Reader<R: Read> {
    window: Window<R>,
    file: Arc<str>,
    position: usize,
    /// Whether the last grid had a header.
    headed: Option<bool>,
    /// Whether the paragraph being read has a square board on each line.
    in_squares: bool,
    /// The file's first line of text, and why it is no row, to explain a file with no level.
    first_text: Option<(usize, String)>,
    /// The last board, if it was a plain grid and only blank lines have followed it.
    above: Option<GridOutline>,
    /// The last line that could be a board but was taken for text.
    doubted: usize,
    /// Whether the last `Title:` line stood above its board.
    titles_lead: bool,
    /// What stands above the next board, and that board's first line. It is read early, so that the last level can
    /// warn of the text that follows it.
    upcoming: Option<(Notes, Option<usize>)>,
}

impl<R: Read> Reader<R> {
    /// `name` is what errors call the file. `input` needs no buffering.
    pub fn new(format: Arc<Format>, name: &str, input: R) -> Self {
        let window = Window::new(format, input);
        Self {
            window,
            file: name.into(),
            position: 0,
            headed: None,
            in_squares: false,
            first_text: None,
            above: None,
            doubted: 0,
            titles_lead: false,
            upcoming: None,
        }
    }

    /// Reads up to the next board and gives its first line's number, or `None` at the end of the file.
    fn read_before(&mut self, notes: &mut Notes) -> Option<usize> {
        loop {
            self.window.skip_rule();
            let line = self.window.peek(0)?;
            let number = line.number;
            if line.starts_board() || self.window.is_row(0, None) {
                if self.read_word_above_header(notes) {
                    continue;
                }
                notes.touch_board();
                return Some(number);
            }
            let line = self.window.pop()?;
            self.doubt_text(&line);
            match &line.kind {
                Kind::Blank => self.end_paragraph(notes),
                Kind::Prose(prose) => {
                    if self.first_text.is_none() && !prose.is_comment {
                        self.first_text = Some((number, prose.flaw.clone()));
                    }
                    notes.label = doubts::about_label(&self.window.format, &line);
                    if !self.is_solution(prose) {
                        notes.text_before(prose);
                    }
                }
                _ => self.read_setting(line, notes),
            }
        }
    }

    /// Whether the text just taken is a Sokoban solution or its heading, and so no title.
    fn is_solution(&mut self, prose: &Prose) -> bool {
        let is_heading = !prose.is_comment && declared_title(prose).is_none() && self.position > 0;
        let is_moves = |prose: &Prose| prose.is_moves && prose.content.len() > "dull".len();
        is_heading && (is_moves(prose) || self.window.peek(0).and_then(Line::prose).is_some_and(is_moves))
    }

    /// Warns once of a run of lines that could be a board but are taken for text.
    fn doubt_text(&mut self, line: &Line) {
        self.above.take_if(|_| !line.is_blank());
        let Window { format, alphabet, doubts, .. } = &mut self.window;
        let is_text = match &line.kind {
            Kind::Setting { name, .. } => format.settings.iter().all(|setting| setting.name != *name),
            kind => matches!(kind, Kind::Prose(_)),
        };
        if is_text && let Some(doubt) = doubts::about_text(format, alphabet, line) {
            doubts.extend((self.doubted + 1 != line.number || line.number == 1).then_some(doubt));
            self.doubted = line.number;
        }
    }

    /// Where letters are glyphs, a word right above a header is still a title.
    fn read_word_above_header(&mut self, notes: &mut Notes) -> bool {
        let is_word = |line: &Line| line.row().is_some() && line.text.trim().chars().all(char::is_alphabetic);
        let found = self.window.peek(0).is_some_and(is_word)
            && self.window.peek(1).is_some_and(|line| matches!(line.kind, Kind::Header));
        if found {
            notes.title = self.window.pop().map(|line| line.text.trim().to_owned());
        }
        found
    }

    fn end_paragraph(&mut self, notes: &mut Notes) {
        self.in_squares = false;
        notes.end_paragraph();
        let is_text = |setting: &&Setting| matches!(setting.value, SettingValue::Text(_));
        if let Some(setting) = notes.settings.iter().find(is_text)
            && self.position > 0
            && notes.title.is_none()
        {
            let error = fault(setting.line, format!("it is unclear which board `{}` belongs to", setting.name));
            notes.fail(error.with_help("remove the blank line between the setting and its board"));
        }
    }

    fn read_setting(&mut self, line: Line, notes: &mut Notes) {
        let number = line.number;
        match line.kind {
            Kind::Setting { name, value } => notes.assign(&self.window.format, number, name, value),
            Kind::GridSetting(name) => match self.read_marked(number, &name) {
                Ok(picture) => notes.add(Setting { name, value: SettingValue::Picture(picture), line: number }),
                Err(error) => notes.fail(error),
            },
            Kind::MisspeltGrid(error) => {
                notes.fail(error);
                // Its rows are no level of their own.
                _ = self.read_marked(number, "");
            }
            _ => {}
        }
    }

    /// Reads the grid below a line `name:`.
    fn read_marked(&mut self, line: usize, name: &str) -> Result<Picture, Error> {
        while self.window.peek(0).is_some_and(Line::is_gap) {
            self.window.pop();
        }
        self.window.fill_blank_fields();
        let rows = self.window.take_plain_rows()?;
        if rows.is_empty() {
            return Err(fault(line, format!("`{name}:` has no rows below it")));
        }
        match &rows[..] {
            // Beside a board on one line, a grid may be on one too.
            [(line, row)] if self.in_squares && is_square(row.cells.len()) => square(*line, &row.cells),
            _ => assemble(&self.window.alphabet, rows, None),
        }
    }

    fn read_board(&mut self, line: usize) -> Result<Board, Error> {
        if self.window.peek(0).is_some_and(|line| matches!(line.kind, Kind::Board(_) | Kind::RowsMark)) {
            return match self.window.pop().map(|line| line.kind) {
                Some(Kind::Board(board)) => *board,
                _ => {
                    self.in_squares = false;
                    self.read_marked(line, "rows").map(Board::from)
                }
            };
        }
        let header = self.window.at_header(self.headed);
        if matches!(header, Ok(true)) {
            self.headed = Some(true);
            return self.window.take_headed();
        }
        if !self.in_squares {
            self.window.fill_blank_fields();
        }
        let squares = header
            .and_then(|_| Ok(self.in_squares || (self.window.format.has(Dialect::Line) && self.window.at_squares()?)));
        if matches!(squares, Ok(true))
            && let Some(only) = self.window.pop()
        {
            self.in_squares = true;
            return square(line, &self.window.row_of(only)?.1.cells).map(Board::from);
        }
        let is_word = self.window.peek(0).is_some_and(|line| line.text.trim().chars().all(char::is_alphanumeric));
        let rows = self.window.take_rows(None, |_, _| true);
        squares?;
        let picture = assemble(&self.window.alphabet, rows?, None)?;
        self.headed = Some(false);
        self.window.doubts.extend(doubts::about_grid(&self.window.format, line, &picture)?);
        self.above = Some(GridOutline { line, rows: picture.rows, columns: picture.columns, is_word });
        Ok(picture.into())
    }

    /// Reads the lines below a board that belong to it.
    fn read_after(&mut self, notes: &mut Notes) {
        let leading = notes.settings.len();
        loop {
            self.window.skip_rule();
            if !self.window.is_trailing(notes, leading, self.titles_lead) {
                return notes.touch_board();
            }
            let Some(line) = self.window.pop() else { return };
            self.doubt_text(&line);
            match &line.kind {
                Kind::Blank => self.in_squares = false,
                Kind::Prose(prose) => notes.text_after(prose),
                _ => self.read_setting(line, notes),
            }
        }
    }

    fn read_upcoming(&mut self) -> (Notes, Option<usize>) {
        let mut notes = Notes::default();
        let line = self.read_before(&mut notes);
        (notes, line)
    }

    fn read_level(&mut self, notes: &mut Notes, line: usize) -> Result<(usize, Picture), Error> {
        self.titles_lead |= notes.title_is_declared && !notes.title_is_far && self.position > 0;
        let above = self.above.take();
        let picture = self.read_board(line).map(|board| {
            let is_plain = self.above.is_some();
            self.window
                .doubts
                .extend(above.and_then(|above| doubts::about_neighbours(&above, &board.picture, is_plain)));
            notes.title = board.title.or(notes.title.take());
            board.settings.into_iter().for_each(|setting| notes.add(setting));
            board.picture
        });
        let picture = picture.map_err(|error| notes.error.take().unwrap_or(error));
        self.read_after(notes);
        picture.and_then(|picture| notes.error.take().map_or(Ok((line, picture)), Err))
    }

    /// The warnings for the level just read. It reads on to the next board.
    fn warnings(&mut self, label: Option<Error>) -> Vec<Error> {
        let mut warnings = self.window.take_doubts();
        let (next, line) = self.read_upcoming();
        warnings.extend(label.filter(|_| line.is_some() || self.position > 1));
        if line.is_none() {
            warnings.append(&mut self.window.doubts);
            if let Some(title) = next.title.as_ref().filter(|_| next.title_is_declared) {
                let message =
                    format!("the title `{}` has no board below it, so titles may be one level off", excerpt(title));
                warnings.push(
                    Error::new(ErrorKind::Input, message)
                        .with_help("leave no blank line between a title and its board"),
                );
            }
        }
        self.upcoming = Some((next, line));
        warnings.sort_by_key(|warning| warning.line().unwrap_or(usize::MAX));
        warnings.into_iter().map(|warning| named(warning, &self.file).into_warning()).collect()
    }

    /// What is wrong with the file ending here.
    fn at_end(&mut self, notes: &mut Notes) -> Option<Error> {
        notes.title = None;
        let unused = notes.settings.first().map(|first| fault(first.line, format!("`{}` has no board", first.name)));
        let empty = (self.position == 0).then(|| match self.first_text.take() {
            Some((line, flaw)) => fault(line, "the file holds no level")
                .with_note(format!("this line is no row: {flaw}"))
                .with_help(glyph_list(&self.window.format)),
            None => Error::new(ErrorKind::Input, "the file holds no level"),
        });
        notes.error.take().or(unused).or(empty)
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Level, BadLevel>;

    fn next(&mut self) -> Option<Self::Item> {
        let (mut notes, line) = self.upcoming.take().unwrap_or_else(|| self.read_upcoming());
        let level = match line {
            Some(line) => Some(self.read_level(&mut notes, line)),
            None => self.at_end(&mut notes).map(Err),
        };
        // A level that runs into a failure may be cut short, so the failure takes its place.
        let level = self.window.take_failure().map(Err).or(level)?;
        self.position += 1;
        let (position, Notes { title, settings, label, .. }) = (self.position, notes);
        let (warnings, file) = (self.warnings(label), self.file.clone());
        Some(match level {
            Ok((line, picture)) => Ok(Level { position, title, file, line, picture, settings, warnings }),
            Err(error) => {
                let notes = warnings.iter().take(2).filter(|_| line.is_some());
                let notes =
                    notes.filter_map(|warning| Some(format!("on line {}, {}", warning.line()?, warning.message())));
                Err(BadLevel { position, title, error: notes.fold(named(error, &file), Error::with_note) })
            }
        })
    }
}
