//! Each colour's paint, shape and label. No two differ in paint alone.

use serde::Serialize;

use super::paint::{BLACK, INITIALS, MIST, PALETTE, Paint, STONE, WHITE};
use super::tileset::TileTraits;
use super::{Behaviour, Tileset};
use crate::ir::ColourId;

// Outlines, as SVG paths in a cell of side 100. A `_BASE` lies a little lower, and shows as an edge.
const SQUARE: &str = "M23 5h54q18 0 18 18v48q0 18-18 18H23Q5 89 5 71V23Q5 5 23 5z";
const SQUARE_BASE: &str = "M23 11h54q18 0 18 18v48q0 18-18 18H23Q5 95 5 77V29q0-18 18-18z";
const DISC: &str = "M11 47a39 39 0 1 0 78 0a39 39 0 1 0-78 0z";
const DISC_BASE: &str = "M11 53a39 39 0 1 0 78 0a39 39 0 1 0-78 0z";
const GLINT: &str = "M24 42a28 28 0 0 1 21-21a4 4 0 0 1 2 8a20 20 0 0 0-15 15a4 4 0 0 1-8-2z";
const EYES: &str = "M24 42a11 12 0 1 0 22 0a11 12 0 1 0-22 0zM54 42a11 12 0 1 0 22 0a11 12 0 1 0-22 0z";
const PUPILS: &str = "M31 44a5.5 6 0 1 0 11 0a5.5 6 0 1 0-11 0zM58 44a5.5 6 0 1 0 11 0a5.5 6 0 1 0-11 0z";
const CRATE: &str = "M29 20h42L50 40zM29 74h42L50 54zM21 26v42l22-21zM79 26v42L57 47z";
const SPIKES: &str = "M4 98L20 34l15 64zM33 98L50 14l17 84zM65 98l15-64l16 64z";
const SPIKE_SIDES: &str = "M20 98V34l15 64zM50 98V14l17 84zM80 98V34l16 64z";
const RING: &str = "M27 50a23 23 0 1 0 46 0a23 23 0 1 0-46 0zM36 50a14 14 0 1 1 28 0a14 14 0 1 1-28 0z";
const BORDER: &str =
    "M27 11h46q16 0 16 16v46q0 16-16 16H27q-16 0-16-16V27q0-16 16-16zM28 19q-9 0-9 9v44q0 9 9 9h44q9 0 9-9V28q0-9-9-9z";
const SYMBOLS: [&str; 10] = [
    "M30 47a20 20 0 1 0 40 0a20 20 0 1 0-40 0z",
    "M50 22l23 25l-23 25l-23-25z",
    "M50 22l7.6 16.5l18.1 2.2l-13.4 12.3l3.6 17.8L50 62l-15.9 8.8l3.6-17.8l-13.4-12.3l18.1-2.2z",
    "M50 25l24 41H26z",
    "M42 25h16v14h14v16H58v14H42V55H28V39h14z",
    "M33 30h34v34H33z",
    "M50 69C20 49 28 27 40 27q7 0 10 8q3-8 10-8c12 0 20 22-10 42z",
    "M28 47a22 22 0 1 0 44 0a22 22 0 1 0-44 0zM39 47a11 11 0 1 1 22 0a11 11 0 1 1-22 0z",
    "M57 21L31 52h16l-4 21l26-31H53z",
    "M29 27h42L54 47l17 20H29l17-20z",
];

/// With more colours than letters, a kind of tile is taken to be numbered in order.
const MOST_UNORDERED: usize = 26;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Look {
    pub form: TileForm,
    pub fill: Paint,
    pub shade: Paint,
    /// For the label.
    pub ink: Paint,
    pub label: String,
    /// From the back. Walls and pieces have none: they are drawn across cells.
    pub shapes: Vec<FilledPath>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TileForm {
    Wall,
    Piece,
    Token,
    Floor,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct FilledPath {
    pub path: &'static str,
    pub fill: Paint,
}

pub(super) fn choose(tileset: &Tileset, behaviour: &Behaviour) -> Vec<Look> {
    let colours: Vec<ColourId> = (0..tileset.tiles.len()).map(|index| ColourId(index as u16)).collect();
    let kinds: Vec<&[ColourId]> =
        colours.chunk_by(|a, b| tileset.tiles[a.index()].kind == tileset.tiles[b.index()].kind).collect();
    let is_rigid = |kind: &[ColourId]| !kind.iter().any(|colour| behaviour.reshaped.contains(colour));
    let has_pieces =
        kinds.iter().any(|kind| is_rigid(kind) && kind.iter().any(|colour| behaviour.carried.contains(colour)));
    let first_wall =
        colours.iter().copied().find(|&colour| tileset.is_wall(colour) && tileset.tiles[colour.index()].glyph != "^");
    let painted = behaviour.seen.iter().filter_map(|colour| tileset.tiles[colour.index()].paint.map(Paint));
    let (painted, mut taken): (Vec<Paint>, _) = (painted.collect(), Vec::new());
    let has_hero = behaviour
        .clumped
        .iter()
        .any(|&colour| !tileset.is_wall(colour) && tileset.tiles[colour.index()].paint.is_some());

    let mut looks = Vec::new();
    for kind in kinds {
        let is_piece = has_pieces && is_rigid(kind) && (kind.len() > 1 || behaviour.clumped.contains(&kind[0]));
        let seen: Vec<usize> = (0..kind.len()).filter(|&place| behaviour.seen.contains(&kind[place])).collect();
        for (place, &colour) in kind.iter().enumerate() {
            let tile = &tileset.tiles[colour.index()];
            let fill = match tile.paint {
                Some(paint) => Paint(paint),
                None if Some(colour) == first_wall => STONE,
                None if kind.len() > MOST_UNORDERED && !tile.is_matched && !is_piece => {
                    Paint::ramp(place as f64 / seen.last().map_or(1, |&last| last.max(1)) as f64)
                }
                None => {
                    let named = INITIALS.iter().position(|initial| *initial == tile.glyph).filter(|_| !is_piece);
                    let wanted = named.unwrap_or(colour.index().saturating_sub(1));
                    let paint = pick(wanted, &painted, seen.contains(&place).then_some(&mut taken));
                    // Where the script paints only some pieces, those are the ones that matter.
                    if is_piece && has_hero { paint.mix(MIST, 0.3) } else { paint }
                }
            };
            // Symbols go by place where they can, so that a colour keeps its symbol from level to level.
            let symbol = match seen.last() {
                Some(&last) if last >= SYMBOLS.len() => seen.iter().position(|&other| other == place),
                _ => Some(place),
            };
            let symbol =
                symbol.and_then(|index| SYMBOLS.get(index).copied()).filter(|_| tile.is_matched && kind.len() > 1);
            let mut look = Look::plain(tile, fill);
            match tile.glyph.as_str() {
                _ if tile.is_floor => look.on_floor(tile),
                "^" => look.drawn(&[(SPIKES, fill), (SPIKE_SIDES, look.shade)]),
                _ if Some(colour) == first_wall => (look.form, look.label) = (TileForm::Wall, String::new()),
                _ if tile.is_fixed => look.form = TileForm::Wall,
                _ if is_piece => look.form = TileForm::Piece,
                _ => look.as_token(tile, symbol, kind.len() == 1),
            }
            looks.push(look);
        }
    }
    looks
}

/// The palette's paint at `wanted`, or the next that is like none of those `painted`. A colour on the board also
/// avoids those that others have `taken`, while there are enough.
fn pick(wanted: usize, painted: &[Paint], taken: Option<&mut Vec<Paint>>) -> Paint {
    let paints = PALETTE.into_iter().cycle().skip(wanted % PALETTE.len()).take(PALETTE.len());
    let free = paints.filter(|paint| !painted.iter().any(|other| other.is_like(*paint)));
    let uses = |paint: &Paint| taken.iter().flat_map(|taken| taken.iter()).filter(|other| *other == paint).count();
    let paint = free.min_by_key(uses).unwrap_or(PALETTE[wanted % PALETTE.len()]);
    taken.into_iter().for_each(|taken| taken.push(paint));
    paint
}

impl Look {
    fn plain(tile: &TileTraits, fill: Paint) -> Self {
        // A nearly black tile gets a light edge, or it would vanish on a dark page.
        let shade = fill.mix(if fill.lightness() < 75 { WHITE } else { BLACK }, 0.28);
        let ink = if fill.lightness() > 168 { fill.mix(BLACK, 0.72) } else { WHITE };
        Self { form: TileForm::Token, fill, shade, ink, label: tile.glyph.clone(), shapes: Vec::new() }
    }

    fn labelled(&mut self, shapes: &[(&'static str, Paint)]) {
        self.shapes = shapes.iter().map(|&(path, fill)| FilledPath { path, fill }).collect();
    }

    fn drawn(&mut self, shapes: &[(&'static str, Paint)]) {
        self.labelled(shapes);
        self.label.clear();
    }

    fn on_floor(&mut self, tile: &TileTraits) {
        (self.form, self.ink) = (TileForm::Floor, self.fill);
        if tile.glyph == "." { self.drawn(&[(RING, self.fill)]) } else { self.labelled(&[(BORDER, self.fill)]) }
    }

    /// Some glyphs have a customary meaning, where they are a kind of their own.
    fn as_token(&mut self, tile: &TileTraits, symbol: Option<&'static str>, is_alone: bool) {
        let [square_base, square] = [(SQUARE_BASE, self.shade), (SQUARE, self.fill)];
        let [disc_base, disc] = [(DISC_BASE, self.shade), (DISC, self.fill)];
        let light = self.fill.mix(WHITE, 0.72);
        match (symbol, tile.glyph.as_str()) {
            (Some(symbol), _) => {
                self.drawn(&[square_base, square, (symbol, if self.ink == WHITE { light } else { self.shade })])
            }
            (_, "@") if is_alone => self.drawn(&[disc_base, disc, (EYES, WHITE), (PUPILS, BLACK)]),
            (_, "$") if is_alone => self.drawn(&[square_base, square, (CRATE, self.shade)]),
            (_, "o") if is_alone => self.drawn(&[disc_base, disc, (GLINT, self.fill.mix(WHITE, 0.45))]),
            (_, "1") if is_alone => self.drawn(&[square_base, square, (SYMBOLS[0], light)]),
            (_, "*") if is_alone => self.drawn(&[disc_base, disc, (SYMBOLS[2], light)]),
            (_, glyph) if glyph.chars().all(char::is_alphabetic) => self.labelled(&[disc_base, disc]),
            _ => self.labelled(&[square_base, square]),
        }
    }
}
