//! Putting interchangeable colours in order.

use crate::engine::layout::{Field, Layout};
use crate::ir::{HintId, LayerId};

/// A layer has fewer than 2 to the power of this many colours.
const MOST_PLANES: usize = 16;

pub(super) struct Interchange {
    pub hint: HintId,
    pub layer: LayerId,
    pub codes: Vec<usize>,
    /// By code: itself, or 0 if it is one of those to interchange.
    others: Vec<u64>,
    /// For each word of a set, its field in each plane.
    fields: Vec<Field>,
    planes: usize,
}

impl Interchange {
    pub fn new(layout: &Layout, hint: HintId, layer: LayerId, codes: Vec<usize>) -> Self {
        let planes = &layout.layers[layer.index()].planes;
        let others = (0..=layout.palette(layer).moving).map(|code| if codes.contains(&code) { 0 } else { code as u64 });
        let fields = (0..layout.geometry.words).flat_map(|word| planes.iter().map(move |fields| fields[word]));
        Self { hint, layer, others: others.collect(), fields: fields.collect(), planes: planes.len(), codes }
    }

    pub fn scratch_words(&self) -> usize {
        self.others.len()
    }

    /// Gives the colours their codes in the order in which they first appear, and says whether that changed any.
    pub fn apply(&self, state: &mut [u64], scratch: &mut [u64]) -> bool {
        let renamed = &mut scratch[..self.others.len()];
        renamed.copy_from_slice(&self.others);
        // With their number known, the planes stay in registers.
        match self.planes {
            0 | 1 => false,
            2 => self.rename::<2>(2, state, renamed),
            3 => self.rename::<3>(3, state, renamed),
            4 => self.rename::<4>(4, state, renamed),
            planes => self.rename::<MOST_PLANES>(planes, state, renamed),
        }
    }

    #[inline(always)]
    fn rename<const ROOM: usize>(&self, planes: usize, state: &mut [u64], renamed: &mut [u64]) -> bool {
        let (mut seen, mut changed) = (0, false);
        for fields in self.fields.chunks_exact(planes) {
            let (mut old, mut new) = ([0; ROOM], [0; ROOM]);
            (0..planes).for_each(|plane| old[plane] = fields[plane].get(state));
            let mut rest = old.iter().fold(0, |occupied, bits| occupied | bits);
            while rest != 0 {
                let (bit, mut code, mut cells) = (rest.trailing_zeros(), 0, rest);
                for (plane, bits) in old[..planes].iter().enumerate() {
                    code |= ((bits >> bit & 1) as usize) << plane;
                    cells &= bits ^ (bits >> bit & 1).wrapping_sub(1);
                }
                rest &= !cells;
                if renamed[code] == 0 {
                    renamed[code] = self.codes[seen] as u64;
                    seen += 1;
                }
                (0..planes).for_each(|plane| new[plane] |= cells & (renamed[code] >> plane & 1).wrapping_neg());
            }
            changed |= new != old;
            (0..planes).for_each(|plane| fields[plane].set(state, new[plane]));
        }
        changed
    }
}
