//! Where each part of a state lies among its words.

use std::hash::Hash;

use super::analysis::{Analysis, Usage, is_vertical};
use super::cell_sum::CellSum;
use super::palette::{Contents, Palette};
use super::{Optimisation, Tuning};
use crate::bits::{Geometry, Mask, Orientation, low_bits};
use crate::ir::{ColourId, DirectionId, HintKind, Hints, LayerId, MAX_INT, Type, VariableId};
use crate::reference::{Game, Value};

/// Some bits of one word.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Field {
    pub word: usize,
    pub shift: usize,
    pub bits: usize,
}

impl Field {
    #[inline]
    pub fn get(self, words: &[u64]) -> u64 {
        words[self.word] >> self.shift & low_bits(self.bits)
    }

    #[inline]
    pub fn set(self, words: &mut [u64], value: u64) {
        words[self.word] = words[self.word] & !(low_bits(self.bits) << self.shift) | value << self.shift;
    }
}

/// Where a value is kept.
#[derive(Clone, Debug, Hash)]
pub(super) enum Storage {
    /// A number from `least` to `most`, less `least`.
    Word { field: Field, least: i64, most: i64 },
    /// A field for each word. Those of a wide set are whole words in a row.
    Set(Vec<Field>),
    /// Items past the length are zero.
    List { length: Field, items: Vec<Storage> },
    /// Nowhere, since it is the same in every state.
    Steady(Value),
}

impl Storage {
    pub fn fields(&self) -> Vec<Field> {
        match self {
            Self::Word { field, .. } => vec![*field],
            Self::Set(fields) => fields.clone(),
            Self::List { length, items } => items.iter().flat_map(Self::fields).chain([*length]).collect(),
            Self::Steady(_) => Vec::new(),
        }
    }
}

/// The directions in which the gravity kernel drops tiles and packs them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Downhill {
    pub fall: DirectionId,
    pub pack: DirectionId,
}

impl Downhill {
    /// The script's own, if tiles fall through a clear rectangle.
    fn of(game: &Game, usage: &Usage, contents: &[Contents]) -> Option<Self> {
        let is_clear =
            |contents: &Contents| game.board.all() && contents.still.iter().all(|&colour| colour == ColourId::EMPTY);
        let mut layers = usage.layers.iter().zip(contents);
        let fall = layers.find_map(|(usage, contents)| usage.fall.filter(|_| is_clear(contents)))?;
        let pack = usage.pack.filter(|&side| is_vertical(side) != is_vertical(fall));
        Some(Self { fall, pack: pack.unwrap_or(if is_vertical(fall) { DirectionId::LEFT } else { DirectionId::UP }) })
    }

    /// Bit 0 lies in the corner where tiles end up.
    fn orientation(self) -> Orientation {
        let leads = |side| self.fall == side || self.pack == side;
        Orientation {
            by_columns: is_vertical(self.fall),
            from_bottom: leads(DirectionId::DOWN),
            from_right: leads(DirectionId::RIGHT),
        }
    }
}

/// A tile that is kept as the bit of its cell.
#[derive(Debug)]
pub(super) struct Piece {
    pub code: usize,
    pub cell: Field,
}

#[derive(Debug)]
pub(super) struct LayerLayout {
    pub palette: Palette,
    /// The cells that moves can change.
    pub open: Mask,
    pub planes: Vec<Vec<Field>>,
    /// All the planes, if they lie end to end in one word and are worked on there.
    pub stack: Option<Field>,
    /// In place of the planes, if there are any. They are in order of code, and like ones in order of cell.
    pub pieces: Vec<Piece>,
}

#[derive(Debug)]
pub(super) struct Layout {
    pub geometry: Geometry,
    /// What the geometry is turned for, if it is upright.
    pub downhill: Option<Downhill>,
    pub board: Mask,
    pub layers: Vec<LayerLayout>,
    pub variables: Vec<Storage>,
    pub moves_left: Option<Field>,
    /// 0 while the game goes on, 1 after `win`, 2 after `lose`.
    pub ended: Option<Field>,
    /// Sums kept in the state, less their least value. They follow from the layers, so equal states still have
    /// equal words.
    pub sums: Vec<(CellSum, Field)>,
    /// The bits in use in each word.
    pub used: Vec<usize>,
    directions: usize,
}

impl Layout {
    pub fn new(game: &Game, analysis: Analysis<'_>, contents: &[Contents], hints: Hints, tuning: &Tuning) -> Self {
        let script = analysis.script;
        let downhill = Downhill::of(game, analysis.usage, contents).filter(|_| tuning.allows(Optimisation::Gravity));
        let geometry = Geometry::new(game.rows, game.columns, downhill.map(Downhill::orientation));
        let mut layout = Self {
            geometry,
            downhill,
            board: geometry.mask(game.board.iter_ones()),
            layers: Vec::new(),
            variables: Vec::new(),
            moves_left: None,
            ended: None,
            sums: Vec::new(),
            used: Vec::new(),
            directions: script.directions.len(),
        };
        for (index, contents) in contents.iter().enumerate() {
            let palette = Palette::new(script, LayerId(index as u16), contents);
            let stackable = tuning.allows(Optimisation::Stacking);
            // The kernel for gravity and the symmetries work on planes.
            let as_cells =
                tuning.allows(Optimisation::Pieces) && !geometry.upright && !hints.any(HintKind::merges_states);
            layout.add_layer(game, palette, stackable, if as_cells { &contents.pieces } else { &[] });
        }
        for (index, (variable, limits)) in script.variables.iter().zip(&game.limits).enumerate() {
            let storage = match analysis.usage.steady.contains(&VariableId(index as u32)) {
                true => Storage::Steady(game.start.variables[index].clone()),
                false => layout.add_value(&variable.ty, limits.range, limits.capacity.unwrap_or(0)),
            };
            layout.variables.push(storage);
        }
        layout.moves_left = game.start.moves_left.map(|most| layout.add_number(most.into()));
        layout.ended = analysis.usage.ends.then(|| layout.add_number(2));
        if tuning.allows(Optimisation::IncrementalSums) {
            layout.add_sums(game, analysis, hints);
        }
        if layout.used.is_empty() {
            layout.used.push(0);
        }
        layout
    }

    pub fn state_words(&self) -> usize {
        self.used.len()
    }

    /// The bits of each word that can be set, which leaves out the cells that no tile can enter.
    pub fn settable_bits(&self) -> Vec<u64> {
        let mut bits: Vec<_> = self.used.iter().map(|&used| low_bits(used)).collect();
        for layer in &self.layers {
            layer
                .planes
                .iter()
                .flat_map(|plane| plane.iter().zip(&layer.open))
                .for_each(|(field, &open)| field.set(&mut bits, open));
        }
        bits
    }

    /// Where the layers and the variables lie. They come first, so that an abstraction has them in the same places.
    pub fn position(&self) -> impl Hash {
        let planes: Vec<_> = self.layers.iter().map(|layer| layer.planes.clone()).collect();
        (self.geometry, planes, self.variables.clone())
    }

    pub fn palette(&self, layer: LayerId) -> &Palette {
        &self.layers[layer.index()].palette
    }

    /// The least and greatest word that stands for a value of a type.
    pub fn range(&self, ty: &Type) -> (i64, i64) {
        match ty {
            Type::Bool => (0, 1),
            Type::Cell => (0, self.geometry.nowhere() as i64),
            Type::Direction => (0, self.directions as i64 - 1),
            Type::Colour(layer) => (0, self.palette(*layer).colours.len() as i64 - 1),
            _ => (-MAX_INT, MAX_INT),
        }
    }

    fn add_field(&mut self, bits: usize) -> Field {
        // Looking only a little way back keeps this quick for long lists.
        let recent = self.used.len().saturating_sub(64)..self.used.len();
        let word = recent.into_iter().find(|&word| self.used[word] + bits.max(1) <= 64).unwrap_or_else(|| {
            self.used.push(0);
            self.used.len() - 1
        });
        self.used[word] += bits;
        Field { word, shift: self.used[word] - bits, bits }
    }

    fn add_number(&mut self, most: i64) -> Field {
        self.add_field(64 - most.leading_zeros() as usize)
    }

    fn add_set(&mut self) -> Vec<Field> {
        let geometry = self.geometry;
        let bits = |word: usize| if geometry.is_wide() { 64 } else { (geometry.span() - word * 64).min(64) };
        (0..geometry.words).map(|word| self.add_field(bits(word))).collect()
    }

    fn add_layer(&mut self, game: &Game, palette: Palette, stackable: bool, pieces: &[ColourId]) {
        let span = self.geometry.span();
        let piece = |&colour| Piece { code: palette.code(colour), cell: self.add_number(span as i64 - 1) };
        let pieces: Vec<_> = pieces.iter().map(piece).collect();
        let stack = (stackable && (2..=span).contains(&palette.planes) && span * palette.planes <= 64)
            .then(|| self.add_field(span * palette.planes));
        let planes = (0..if pieces.is_empty() { palette.planes } else { 0 }).map(|plane| match stack {
            Some(Field { word, shift, .. }) => vec![Field { word, shift: shift + plane * span, bits: span }],
            None => self.add_set(),
        });
        let planes = planes.collect();
        let open = self.geometry.mask(game.board.iter_ones().filter(|&cell| palette.still[cell] == ColourId::EMPTY));
        self.layers.push(LayerLayout { palette, open, planes, stack, pieces });
    }

    fn add_value(&mut self, ty: &Type, range: Option<(i64, i64)>, capacity: usize) -> Storage {
        match ty {
            Type::Set => Storage::Set(self.add_set()),
            Type::List(item) => Storage::List {
                length: self.add_number(capacity as i64),
                items: (0..capacity).map(|_| self.add_value(item, range, 0)).collect(),
            },
            _ => {
                let (least, most) = range.unwrap_or(self.range(ty));
                Storage::Word { field: self.add_number((most - least).max(0)), least, most }
            }
        }
    }

    fn add_sums(&mut self, game: &Game, analysis: Analysis<'_>, hints: Hints) {
        for sum in CellSum::worth_keeping(game, self, analysis, hints) {
            let field = self.add_number(sum.most - sum.least);
            self.sums.push((sum, field));
        }
    }
}
