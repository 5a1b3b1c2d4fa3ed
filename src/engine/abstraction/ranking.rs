//! Numbering the states of a table by where their pieces stand, so that the table need not hold the states.

use serde::{Deserialize, Serialize};

use crate::engine::layout::{LayerLayout, Layout, Storage};
use crate::ir::{LayerId, VariableId};

/// A variable of more bits is no digit.
const WIDEST_DIGIT: usize = 12;

/// A state's rank is a sum of one weight for each piece's cell and each variable's value.
#[derive(Debug, Serialize, Deserialize)]
pub(in crate::engine) struct Ranking {
    /// For each layer: the code that fills most of it, which needs no digits, and the number of its other cells.
    pub backgrounds: Vec<(LayerId, usize, usize)>,
    /// The weights of each digit. One that no state of the table has weighs `size`.
    pub digits: Vec<(Digits, Vec<Vec<u64>>)>,
    pub size: u64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::engine) enum Digits {
    /// The bits of the cells that hold this code, from the lowest.
    Pieces {
        layer: LayerId,
        colour: usize,
    },
    Variable(VariableId),
}

/// A layer's planes in a state, a word of each at a time.
struct Planes<'a> {
    layer: &'a LayerLayout,
    state: &'a [u64],
}

impl<'a> Planes<'a> {
    fn of(layout: &'a Layout, layer: LayerId, state: &'a [u64]) -> Self {
        Self { layer: &layout.layers[layer.index()], state }
    }

    /// One word of the set of the cells that hold a code.
    #[inline(always)]
    fn holding(&self, colour: usize, word: usize) -> u64 {
        let (mut cells, mut code) = (self.layer.open[word], colour as u64);
        for fields in &self.layer.planes {
            // `open` masks the other fields away.
            cells &= self.state[fields[word].word] >> fields[word].shift ^ (code & 1).wrapping_sub(1);
            code >>= 1;
        }
        cells
    }

    #[inline(always)]
    fn count(&self, colour: usize) -> usize {
        (0..self.layer.open.len()).map(|word| self.holding(colour, word).count_ones() as usize).sum()
    }
}

fn choose(from: u64, taken: u64) -> Option<u64> {
    (0..taken).try_fold(1u64, |ways, next| Some(ways.checked_mul(from.saturating_sub(next))? / (next + 1)))
}

impl Ranking {
    /// `None` if the states differ in their numbers of pieces, or if the ranks would pass `most`.
    pub fn of<'s>(
        layout: &Layout,
        ignored: &[VariableId],
        mut states: impl Iterator<Item = &'s [u64]>,
        most: u64,
    ) -> Option<Self> {
        let first = states.next()?;
        let mut ranking = Self::unweighted(layout, ignored, first)?;
        let mut seen = ranking.digits.iter().map(|(_, weights)| weights.clone()).collect::<Vec<_>>();
        for state in [first].into_iter().chain(states) {
            ranking.read_digits(layout, state, |group, place, digit| seen[group][place][digit] = 1)?;
        }
        for ((_, weights), seen) in ranking.digits.iter_mut().zip(seen) {
            let (local, size) = Self::weigh(&seen)?;
            let scaled = |weight: Option<u64>| weight.map_or(u64::MAX, |weight| weight.saturating_mul(ranking.size));
            *weights = local.into_iter().map(|weights| weights.into_iter().map(scaled).collect()).collect();
            ranking.size = ranking.size.checked_mul(size).filter(|&size| size <= most)?;
        }
        let weights = ranking.digits.iter_mut().flat_map(|(_, weights)| weights).flatten();
        weights.for_each(|weight| *weight = ranking.size.min(*weight));
        Some(ranking)
    }

    fn unweighted(layout: &Layout, ignored: &[VariableId], state: &[u64]) -> Option<Self> {
        let mut ranking = Self { backgrounds: Vec::new(), digits: Vec::new(), size: 1 };
        for layer in (0..layout.layers.len() as u16).map(LayerId).filter(|&layer| layout.palette(layer).moving > 0) {
            let counts = (0..=layout.palette(layer).moving)
                .map(|colour| (Planes::of(layout, layer, state).count(colour), colour));
            let mut counts: Vec<_> = counts.filter(|&(count, _)| count > 0).collect();
            let background =
                counts.iter().max_by_key(|&&(count, colour)| (count, colour == 0)).map_or(0, |most| most.1);
            counts.retain(|&(_, colour)| colour != background);
            ranking.backgrounds.push((layer, background, counts.iter().map(|(count, _)| count).sum()));
            let blank = vec![0; layout.geometry.nowhere() + 1];
            let digits = |(count, colour)| (Digits::Pieces { layer, colour }, vec![blank.clone(); count]);
            ranking.digits.extend(counts.into_iter().map(digits));
        }
        for (storage, id) in layout.variables.iter().zip((0..).map(VariableId)).filter(|(_, id)| !ignored.contains(id))
        {
            match storage {
                Storage::Word { field, .. } if field.bits <= WIDEST_DIGIT => {
                    ranking.digits.push((Digits::Variable(id), vec![vec![0; 1 << field.bits]]));
                }
                Storage::Steady(_) => {}
                _ => return None,
            }
        }
        Some(ranking)
    }

    /// Weights for like pieces, given the cells at which each is seen, and the number of their ranks. They count as a
    /// combination of all those cells, unless each keeps to so few that a digit for each is less.
    fn weigh(seen: &[Vec<u64>]) -> Option<(Vec<Vec<Option<u64>>>, u64)> {
        let numbered = |seen: &[u64]| -> Vec<Option<u64>> {
            let number = |next: &mut u64, &is_seen: &u64| {
                *next += is_seen;
                Some((is_seen == 1).then(|| *next - 1))
            };
            seen.iter().scan(0, number).collect()
        };
        let anywhere: Vec<_> =
            (0..seen[0].len()).map(|cell| seen.iter().fold(0, |any, seen| any | seen[cell])).collect();
        let combinations = choose(anywhere.iter().sum(), seen.len() as u64);
        let apart = seen.iter().try_fold(1u64, |size, seen| size.checked_mul(seen.iter().sum()));
        let size = combinations.into_iter().chain(apart).min()?;
        let (mut weights, mut radix) = (Vec::new(), 1);
        for (place, seen) in (1..).zip(seen) {
            weights.push(if Some(size) == apart {
                let scaled = numbered(seen).into_iter().map(|number| Some(number? * radix)).collect();
                radix *= seen.iter().sum::<u64>();
                scaled
            } else {
                numbered(&anywhere).into_iter().map(|number| choose(number?, place)).collect()
            });
        }
        Some((weights, size))
    }

    /// Gives each digit with its group and its place there. `None` if the state has other pieces.
    #[inline]
    fn read_digits(&self, layout: &Layout, state: &[u64], mut each: impl FnMut(usize, usize, usize)) -> Option<()> {
        for &(layer, background, others) in &self.backgrounds {
            let open: u32 = layout.layers[layer.index()].open.iter().map(|word| word.count_ones()).sum();
            (Planes::of(layout, layer, state).count(background) + others == open as usize).then_some(())?;
        }
        for (group, (digits, weights)) in self.digits.iter().enumerate() {
            match *digits {
                Digits::Pieces { layer, colour } => {
                    let mut places = 0..weights.len();
                    for word in 0..layout.geometry.words {
                        let mut rest = Planes::of(layout, layer, state).holding(colour, word);
                        while rest != 0 {
                            each(group, places.next()?, word * 64 + rest.trailing_zeros() as usize);
                            rest &= rest - 1;
                        }
                    }
                    places.is_empty().then_some(())?;
                }
                Digits::Variable(id) => {
                    let Storage::Word { field, .. } = layout.variables[id.index()] else { return None };
                    each(group, 0, field.get(state) as usize);
                }
            }
        }
        Some(())
    }

    pub fn rank(&self, layout: &Layout, state: &[u64]) -> Option<usize> {
        let mut rank = 0;
        self.read_digits(layout, state, |group, place, digit| rank += self.digits[group].1[place][digit])?;
        (rank < self.size).then_some(rank as usize)
    }
}
