//! Boards on a terminal, side by side.

use console::measure_text_width;

use super::style::{Style, Tone};
use crate::ir::{ColourId, LayerId, Script};
use crate::level::GlyphId;
use crate::reference::{Cell, Game, State};
use crate::solve::printable;

const GAP: &str = "   ";

/// For tiles that the script does not paint, from the 256 colours of a terminal. Neighbours differ in lightness too.
const PALETTE: [u8; 18] = [203, 75, 221, 71, 177, 215, 80, 218, 149, 105, 180, 30, 230, 97, 153, 130, 158, 100];
/// A tile written as the initial of a colour has that colour, unless the script uses a whole alphabet.
const INITIALS: [(&str, u8); 6] = [("R", 203), ("G", 71), ("B", 75), ("Y", 221), ("P", 177), ("O", 215)];
const WALL: u8 = 244;
/// Marks a cell that holds a tile on a layer other than the main one.
const UNDERLAY: char = '░';

/// A board under its caption.
pub(crate) struct Panel {
    lines: Vec<String>,
    /// The lines before the board.
    captions: usize,
}

impl Panel {
    pub fn new(style: &Style, game: &Game, state: &State, captions: &[String]) -> Self {
        let mut lines: Vec<String> = captions.iter().map(|line| printable(line).into_owned()).collect();
        if style.coloured {
            let picture = game.picture(&state.layers);
            let glyphs = &game.script.format.glyphs;
            let start = game.picture(&game.start.layers);
            let shown = picture.cells.iter().chain(&start.cells).flatten();
            let width = shown.map(|glyph| measure_text_width(&glyphs[usize::from(glyph.0)])).max().unwrap_or(1);
            let row = |row: &[Option<GlyphId>]| row.iter().map(|&glyph| cell(&game.script, glyph, width)).collect();
            lines.extend(picture.cells.chunks(picture.columns.max(1)).map(row));
        } else {
            lines.extend(aligned(game, game.board_rows(state)).iter().map(|row| printable(row).into_owned()));
        }
        Self { lines, captions: captions.len() }
    }

    /// The board's outline, with some cells marked.
    pub fn marking(style: &Style, game: &Game, is_marked: impl Fn(Cell) -> bool, caption: &str) -> Self {
        let gap = if style.coloured { " " } else { "" };
        let sign = |cell: Cell| match (game.board[cell], is_marked(cell)) {
            (false, _) => " ".to_owned(),
            (true, false) => style.tone(Tone::Faint, "."),
            (true, true) => style.tone(Tone::Doubtful, "*"),
        };
        let row = |row: usize| (0..game.columns).map(|column| sign(row * game.columns + column) + gap).collect();
        Self { lines: [caption.to_owned()].into_iter().chain((0..game.rows).map(row)).collect(), captions: 1 }
    }

    /// Adds lines under the board.
    pub fn with_footnotes(mut self, style: &Style, notes: &[String]) -> Self {
        self.lines.extend(notes.iter().map(|note| style.tone(Tone::Faint, printable(note))));
        self
    }

    fn width(&self) -> usize {
        self.lines.iter().map(|line| measure_text_width(line)).max().unwrap_or(0)
    }
}

/// Lines up the columns of a board whose glyphs are words.
fn aligned(game: &Game, rows: Vec<String>) -> Vec<String> {
    let format = &game.script.format;
    let is_spaced = rows.iter().all(|row| row.split(' ').count() == game.columns);
    if format.is_compact() || !is_spaced {
        return rows;
    }
    let width = rows.iter().flat_map(|row| row.split(' ')).map(|glyph| glyph.chars().count()).max().unwrap_or(1);
    rows.iter()
        .map(|row| row.split(' ').map(|glyph| format!("{glyph:>width$}")).collect::<Vec<_>>().join(" "))
        .collect()
}

fn cell(script: &Script, glyph: Option<GlyphId>, width: usize) -> String {
    let Some(index) = glyph.map(|glyph| usize::from(glyph.0)) else { return " ".repeat(width + 1) };
    let spelling = printable(&script.format.glyphs[index]);
    let text = format!("{}{spelling}", " ".repeat(width.saturating_sub(measure_text_width(&spelling))));
    let tiles = &script.legend[index];
    let on_main = tiles.iter().find(|tile| script.colours[tile.index()].layer == LayerId::MAIN);
    match (on_main, tiles.last()) {
        (Some(&tile), _) => {
            let shade = shade(script, tile);
            let filler = if tiles.len() > 1 { UNDERLAY } else { ' ' };
            format!("\x1b[48;5;{shade};38;5;{}m{text}{filler}\x1b[0m", if is_dark(shade) { 231 } else { 16 })
        }
        (None, Some(&tile)) => format!("\x1b[1;38;5;{}m{text}{UNDERLAY}\x1b[0m", shade(script, tile)),
        (None, None) => format!("\x1b[2m{text} \x1b[0m"),
    }
}

fn shade(script: &Script, tile: ColourId) -> u8 {
    let colour = &script.colours[tile.index()];
    if let Some(paint) = colour.paint {
        // The six levels of each channel are 0, 95, 135, 175, 215 and 255.
        let level = |channel: u8| if channel < 48 { 0 } else { ((channel - 35) / 40).max(1) };
        return 16 + paint.iter().fold(0, |index, &channel| index * 6 + level(channel));
    }
    if colour.fixed && colour.layer == LayerId::MAIN {
        return WALL;
    }
    let named = INITIALS.iter().find(|(initial, _)| *initial == colour.glyph && script.colours.len() <= PALETTE.len());
    named.map_or(PALETTE[(tile.index() - 1) % PALETTE.len()], |&(_, shade)| shade)
}

fn is_dark(shade: u8) -> bool {
    let cube = shade.saturating_sub(16);
    shade < 232 && 3 * (cube / 36) + 6 * (cube / 6 % 6) + cube % 6 < 18
}

/// As many panels to a row as fit, with a blank line between rows.
pub(crate) fn strip(style: &Style, panels: &[Panel]) -> String {
    let width = panels.iter().map(Panel::width).max().unwrap_or(0);
    let each_row = ((style.width + GAP.len()) / (width + GAP.len())).max(1);
    let rows = panels.chunks(each_row).map(|panels| {
        let top = panels.iter().map(|panel| panel.captions).max().unwrap_or(0);
        let height = panels.iter().map(|panel| top - panel.captions + panel.lines.len()).max().unwrap_or(0);
        let line = |index: usize| {
            let parts = panels.iter().map(|panel| {
                let part = index.checked_sub(top - panel.captions).and_then(|index| panel.lines.get(index));
                console::pad_str(part.map_or("", String::as_str), width, console::Alignment::Left, None)
            });
            parts.collect::<Vec<_>>().join(GAP).trim_end().to_owned() + "\n"
        };
        (0..height).map(line).collect::<String>()
    });
    rows.collect::<Vec<_>>().join("\n")
}
