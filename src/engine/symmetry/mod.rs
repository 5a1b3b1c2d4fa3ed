//! Choosing one state, the least, from those that the `symmetry` hints make equal.

mod colours;
mod lines;
mod sums;

use super::layout::{Field, Layout, Storage};
use super::palette::Contents;
use crate::bits::set_bits;
use crate::ir::{HintId, Type};
use crate::reference::{Cell, Game};
use colours::Interchange;
use lines::LineSorter;

/// Up to this many words, a state is transformed a byte at a time through a table that fits the cache.
const TABULATED_WORDS: usize = 2;

pub(super) struct Symmetries {
    transforms: Vec<BitPermutation>,
    /// By byte of a state and its value: its share of the image under each transform in turn.
    by_byte: Vec<u64>,
    cells: Vec<CellField>,
    interchanges: Vec<Interchange>,
    sorters: Vec<LineSorter>,
    /// Those of the layout's sums that may differ between a state and its images.
    uneven_sums: Vec<usize>,
}

struct BitPermutation {
    hint: HintId,
    /// Where each bit of a state goes.
    bits: Vec<u32>,
    /// Where each cell goes, by its bit.
    cells: Vec<u64>,
}

/// A variable that holds a cell. In a list, it does so only if the length exceeds its index.
struct CellField {
    field: Field,
    within: Option<(Field, u64)>,
}

impl CellField {
    fn replace(&self, state: &mut [u64], image: impl FnOnce(u64) -> u64) {
        if self.within.is_none_or(|(length, index)| index < length.get(state)) {
            self.field.set(state, image(self.field.get(state)));
        }
    }
}

/// Where among a state's bits a set has this one of its own.
fn place(fields: &[Field], bit: usize) -> usize {
    fields[bit / 64].word * 64 + fields[bit / 64].shift + bit % 64
}

/// A layer that no move changes is not among a state's words, whether or not its tiles are declared fixed, so it has to
/// be its own image.
fn keeps_still_tiles(contents: &[Contents], images: &[Cell]) -> bool {
    let mut stills = contents.iter().map(|contents| &contents.still);
    stills.all(|still| images.iter().zip(still).all(|(&image, &colour)| still[image] == colour))
}

fn transforms(game: &Game, contents: &[Contents], hints: &[HintId]) -> Vec<(HintId, Vec<Cell>)> {
    game.transforms(hints).into_iter().filter(|(_, images)| keeps_still_tiles(contents, images)).collect()
}

fn lines(game: &Game, contents: &[Contents], hints: &[HintId]) -> Vec<(HintId, Vec<Vec<Cell>>)> {
    let applies = |lines: &[Vec<Cell>]| game.line_swaps(lines).iter().all(|images| keeps_still_tiles(contents, images));
    game.interchangeable_lines(hints).into_iter().filter(|(_, lines)| applies(lines)).collect()
}

/// Whether any of these hints is a symmetry of this level.
pub(super) fn any_applies(game: &Game, contents: &[Contents], hints: &[HintId]) -> bool {
    !permutations(game, contents, hints).is_empty() || !game.interchangeable(hints).is_empty()
}

/// Permutations of the cells that generate all that these hints allow on this level.
pub(super) fn permutations(game: &Game, contents: &[Contents], hints: &[HintId]) -> Vec<Vec<Cell>> {
    let swaps = lines(game, contents, hints).into_iter().flat_map(|(_, lines)| game.line_swaps(&lines));
    transforms(game, contents, hints).into_iter().map(|(_, images)| images).chain(swaps).collect()
}

impl Symmetries {
    pub fn new(game: &Game, layout: &Layout, contents: &[Contents], hints: &[HintId]) -> Self {
        let mut sets: Vec<&[Field]> = layout.layers.iter().flat_map(|layer| &layer.planes).map(Vec::as_slice).collect();
        let mut cells = Vec::new();
        for (storage, variable) in layout.variables.iter().zip(&game.script.variables) {
            let (items, length, ty) = match (storage, &variable.ty) {
                (Storage::List { length, items }, Type::List(item)) => (&items[..], Some(*length), &**item),
                (storage, ty) => (std::slice::from_ref(storage), None, ty),
            };
            for (index, item) in items.iter().enumerate() {
                match item {
                    Storage::Set(fields) => sets.push(fields),
                    &Storage::Word { field, .. } if *ty == Type::Cell => {
                        cells.push(CellField { field, within: length.zip(Some(index as u64)) })
                    }
                    _ => {}
                }
            }
        }
        let transforms: Vec<_> = transforms(game, contents, hints)
            .iter()
            .map(|(hint, map)| BitPermutation::new(layout, &sets, *hint, map))
            .collect();
        let interchanges = game.interchangeable(hints).into_iter().map(|(hint, tile)| {
            let tile = &game.script.tiles[tile.index()];
            let palette = layout.palette(tile.layer);
            let codes = (1..=palette.moving).filter(|&code| tile.colours.contains(&palette.colours[code])).collect();
            Interchange::new(layout, hint, tile.layer, codes)
        });
        let sorters = lines(game, contents, hints)
            .iter()
            .map(|(hint, lines)| LineSorter::new(layout, &sets, *hint, lines))
            .collect();
        let interchanges: Vec<_> = interchanges.collect();
        let is_uneven = |&index: &usize| {
            !sums::is_even(layout, &layout.sums[index].0, &permutations(game, contents, hints), &interchanges)
        };
        let uneven_sums = (0..layout.sums.len()).filter(is_uneven).collect();
        Self { sorters, by_byte: tabulate(layout, &transforms), transforms, cells, interchanges, uneven_sums }
    }

    pub fn applies(&self, hint: HintId) -> bool {
        self.transforms.iter().any(|transform| transform.hint == hint)
            || self.interchanges.iter().any(|interchange| interchange.hint == hint)
            || self.sorters.iter().any(|sorter| sorter.hint == hint)
    }

    pub fn is_empty(&self) -> bool {
        self.transforms.is_empty() && self.interchanges.is_empty() && self.sorters.is_empty()
    }

    /// Replaces `state` by the least of its images, and names the hint that changed it, if one did.
    pub fn reduce(&self, layout: &Layout, state: &mut [u64], images: &mut Vec<u64>) -> Option<HintId> {
        let only_turns = self.cells.is_empty() && self.interchanges.is_empty() && self.sorters.is_empty();
        let changed_by = match (&mut *state, self.transforms.len()) {
            ([word], 1) if only_turns => self.turn_word::<1>(word, layout.used[0]),
            ([word], 3) if only_turns => self.turn_word::<3>(word, layout.used[0]),
            ([word], 7) if only_turns => self.turn_word::<7>(word, layout.used[0]),
            _ => self.take_least(layout, state, images),
        };
        if changed_by.is_some() {
            self.uneven_sums.iter().for_each(|&index| sums::rework(layout, &layout.sums[index], state));
        }
        changed_by
    }

    /// A state of one word has all its images in registers.
    fn turn_word<const TRANSFORMS: usize>(&self, word: &mut u64, bits: usize) -> Option<HintId> {
        let (rows, mut images) = (self.by_byte.as_chunks::<TRANSFORMS>().0, [0; TRANSFORMS]);
        for byte in 0..bits.div_ceil(8) {
            let shares = rows[byte * 256 + (*word >> (byte * 8) & 0xff) as usize];
            images.iter_mut().zip(shares).for_each(|(image, share)| *image |= share);
        }
        let mut least = TRANSFORMS;
        for (index, image) in images.into_iter().enumerate() {
            (least, *word) = std::hint::select_unpredictable(image < *word, (index, image), (least, *word));
        }
        self.transforms.get(least).map(|transform| transform.hint)
    }

    fn take_least(&self, layout: &Layout, state: &mut [u64], images: &mut Vec<u64>) -> Option<HintId> {
        let words = state.len();
        images.clear();
        let scratch_words = self
            .sorters
            .iter()
            .map(LineSorter::scratch_words)
            .chain(self.interchanges.iter().map(Interchange::scratch_words))
            .max()
            .unwrap_or(0);
        images.resize(scratch_words + self.transforms.len() * words, 0);
        let (scratch, images) = images.split_at_mut(scratch_words);
        if self.by_byte.is_empty() {
            for (transform, image) in self.transforms.iter().zip(images.chunks_exact_mut(words)) {
                set_bits(state)
                    .map(|bit| transform.bits[bit] as usize)
                    .for_each(|bit| image[bit / 64] |= 1 << (bit % 64));
            }
        } else {
            let row = images.len();
            for (word, &used) in layout.used.iter().enumerate() {
                for byte in 0..used.div_ceil(8) {
                    let entry = (word * 8 + byte) * 256 + (state[word] >> (byte * 8) & 0xff) as usize;
                    images
                        .iter_mut()
                        .zip(&self.by_byte[entry * row..][..row])
                        .for_each(|(image, share)| *image |= share);
                }
            }
        }
        let mut changed_by = self.relabel(state, scratch);
        for (transform, image) in self.transforms.iter().zip(images.chunks_exact_mut(words)) {
            self.cells.iter().for_each(|cell| cell.replace(image, |bit| transform.cells[bit as usize]));
            self.relabel(image, scratch);
            if image.iter().lt(state.iter()) {
                state.iter_mut().zip(image).for_each(|(word, least)| *word = *least);
                changed_by = Some(transform.hint);
            }
        }
        changed_by
    }

    /// With both lines and colours to interchange, equal states may still come out as different images.
    #[inline]
    fn relabel(&self, state: &mut [u64], scratch: &mut [u64]) -> Option<HintId> {
        let sort = |state: &mut [u64], scratch: &mut [u64]| {
            let changed = self.sorters.iter().filter(|sorter| sorter.apply(&self.cells, state, scratch));
            changed.fold(None, |_, sorter| Some(sorter.hint))
        };
        let sorted_by = sort(state, scratch);
        let recoloured_by = self.interchanges.iter().fold(None, |changed_by, interchange| {
            interchange.apply(state, scratch).then_some(interchange.hint).or(changed_by)
        });
        recoloured_by.and_then(|_| sort(state, scratch)).or(recoloured_by).or(sorted_by)
    }
}

impl BitPermutation {
    fn new(layout: &Layout, sets: &[&[Field]], hint: HintId, map: &[Cell]) -> Self {
        let geometry = layout.geometry;
        let cells: Vec<_> = (0..=geometry.nowhere())
            .map(|bit| geometry.cell(bit).map_or(bit, |cell| geometry.bit(map[cell])) as u64)
            .collect();
        let mut bits: Vec<u32> = (0..layout.state_words() as u32 * 64).collect();
        for fields in sets {
            (0..geometry.span()).for_each(|bit| bits[place(fields, bit)] = place(fields, cells[bit] as usize) as u32);
        }
        Self { hint, bits, cells }
    }
}

fn tabulate(layout: &Layout, transforms: &[BitPermutation]) -> Vec<u64> {
    let words = layout.state_words();
    let row = transforms.len() * words;
    let mut table = vec![0; if words <= TABULATED_WORDS { words * 8 * 256 * row } else { 0 }];
    for (entry, shares) in table.chunks_exact_mut(row.max(1)).enumerate() {
        for (transform, image) in transforms.iter().zip(shares.chunks_exact_mut(words)) {
            for bit in set_bits(&[entry as u64 % 256]).map(|bit| transform.bits[entry / 256 * 8 + bit]) {
                image[bit as usize / 64] |= 1 << (bit % 64);
            }
        }
    }
    table
}
