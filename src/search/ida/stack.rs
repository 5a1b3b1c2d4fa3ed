//! The path of a depth-first search, with the moves yet to be tried along it.

use super::tasks::Batch;
use crate::model::{Cost, Head, Nodes, Traits, UNREACHABLE};
use crate::table::{Budget, Full, Lease, hash, same};

const CHAINS: usize = 256;
/// Short children of no more words than this in all are sorted in place, by insertion.
const FEW_WORDS: usize = 64;
const NO_NODE: usize = usize::MAX;

/// An expanded node on the path.
#[derive(Clone, Copy, Debug)]
pub(super) struct PathFrame {
    pub node: usize,
    /// The children still to try are `next..end`.
    pub next: usize,
    pub end: usize,
    pub spent: Cost,
    /// A true bound on the cost from here, known before the expansion.
    pub known: Cost,
    /// A true bound on the cost from here by way of the moves that are done with.
    pub least: Cost,
    pub work_before: u64,
    /// The hash of the table's key, if the node was probed.
    pub key_hash: u64,
    /// The next frame in this one's chain.
    pub chain: u32,
    /// The node's slack, capped, if it was probed.
    pub probed: Option<u8>,
    /// Its children may skip commuting moves.
    pub commutes: bool,
}

impl PathFrame {
    /// A frame that only leads to a task.
    fn leading(node: usize, child: usize, spent: Cost, known: Cost) -> Self {
        let (next, end, least) = (child + 1, child + 1, UNREACHABLE);
        Self {
            node,
            next,
            end,
            spent,
            known,
            least,
            work_before: 0,
            key_hash: 0,
            chain: 0,
            probed: None,
            commutes: false,
        }
    }
}

pub(super) struct Stack {
    pub nodes: Nodes,
    /// Frame 0 stands above the start, which is its only child. Empty when there is no task.
    pub frames: Vec<PathFrame>,
    /// For each frame that only leads to the task, the place of its child among its siblings.
    pub route: Vec<u32>,
    /// The table's key for the node at each depth, where symmetry makes it differ from the state.
    pub keys: Vec<u64>,
    /// By hash, the deepest frame in a chain through the states on the path, or 0.
    chains: [u32; CHAINS],
    /// Call [`make_room`](Self::make_room) when there are more nodes than this.
    pub watermark: usize,
    ranks: Vec<(Cost, usize)>,
    unsorted: Vec<u64>,
    free_words: usize,
    lease: Lease,
}

impl Stack {
    pub fn new(traits: &Traits, budget: &Budget) -> Self {
        let mut nodes = Nodes::new(traits);
        let free_words = nodes.buffer().len();
        Self {
            watermark: free_words / nodes.stride(),
            nodes,
            frames: Vec::new(),
            route: Vec::new(),
            keys: Vec::new(),
            chains: [0; CHAINS],
            ranks: Vec::new(),
            unsorted: Vec::new(),
            free_words,
            lease: budget.empty_lease(),
        }
    }

    /// Charges the budget for what the stack holds, and for what it may need while it goes `deeper` moves further.
    pub fn make_room(&mut self, deeper: usize) -> Result<(), Full> {
        let stride = self.nodes.stride();
        let words = self.nodes.buffer().len();
        let crowded = self.nodes.len() > self.watermark && self.nodes.len() * stride > words / 4 * 3;
        let words = if crowded { 2 * words } else { words };
        let frames =
            self.frames.capacity().max((self.frames.len() + deeper.min(self.frames.len())).next_power_of_two());
        // Each depth also has a counter and a place in the route.
        let sundries = frames * (size_of::<PathFrame>() + 20) + (self.keys.capacity() + self.unsorted.capacity()) * 8;
        self.lease.cover((words - self.free_words) * 8 + sundries)?;
        if crowded {
            self.nodes.grow();
        }
        self.watermark = self.watermark.max(words / stride / 4 * 3);
        Ok(())
    }

    /// Sets out to search below the last of `records`, the others being the path to it.
    pub fn load<'r>(&mut self, records: impl Iterator<Item = &'r [u64]>, route: &[u32], tracked: bool) {
        self.nodes.truncate(0);
        records.for_each(|record| self.nodes.push_record(record));
        route.clone_into(&mut self.route);
        self.chains.fill(0);
        self.frames.clear();
        let mut frame = PathFrame::leading(NO_NODE, 0, 0, 0);
        for index in 0..self.nodes.len() - 1 {
            self.frames.push(frame);
            let node = self.nodes.get(index);
            frame = PathFrame::leading(index, index + 1, frame.spent + node.cost(), node.bound());
            if tracked {
                frame.chain = self.link(hash(node.state()));
            }
        }
        frame.next -= 1;
        self.frames.push(frame);
    }

    /// Enters the frame about to be pushed in the chain for its state's hash, and returns its link.
    #[inline(always)]
    pub fn link(&mut self, hash: u64) -> u32 {
        std::mem::replace(&mut self.chains[hash as usize % CHAINS], self.frames.len() as u32)
    }

    #[inline(always)]
    pub fn unlink(&mut self, hash: u64, chain: u32) {
        self.chains[hash as usize % CHAINS] = chain;
    }

    /// The linked frame that holds `state`.
    #[inline(always)]
    pub fn find(&self, state: &[u64], hash: u64) -> Option<&PathFrame> {
        let mut link = self.chains[hash as usize % CHAINS];
        while link != 0 {
            let frame = &self.frames[link as usize];
            if same(state, self.nodes.get(frame.node).state()) {
                return Some(frame);
            }
            link = frame.chain;
        }
        None
    }

    /// The states on the path and then those of `last`, each with the total on arrival.
    pub fn steps(&self, last: impl IntoIterator<Item = usize>) -> Vec<(Vec<u64>, Cost)> {
        let mut total = 0;
        let path = self.frames[1..].iter().map(|frame| frame.node).chain(last);
        path.map(|index| self.nodes.get(index))
            .map(|node| {
                total += node.cost();
                (node.state().to_vec(), total)
            })
            .collect()
    }

    /// Stably sorts the nodes from `first` on: by falling order if `ordered`, and else by rising cost plus bound.
    pub fn sort(&mut self, first: usize, ordered: bool) {
        let (stride, end) = (self.nodes.stride(), self.nodes.len());
        let records = &mut self.nodes.buffer()[first * stride..end * stride];
        let rank = |record: &[u64]| {
            if ordered {
                -(record[Head::GUIDES] as Cost >> 32)
            } else {
                record[Head::COST] as Cost + record[Head::BOUND] as Cost
            }
        };
        match stride {
            _ if records.len() > FEW_WORDS => {}
            5 => return sort_few::<5>(records, rank),
            6 => return sort_few::<6>(records, rank),
            7 => return sort_few::<7>(records, rank),
            8 => return sort_few::<8>(records, rank),
            9 => return sort_few::<9>(records, rank),
            _ => {}
        }
        let ranks = (0..end - first).map(|number| rank(&records[number * stride..]));
        if ranks.clone().is_sorted() {
            return;
        }
        self.ranks.clear();
        self.ranks.extend(ranks.zip(0..));
        self.ranks.sort_unstable();
        records.clone_into(&mut self.unsorted);
        for (place, &(_, number)) in self.ranks.iter().enumerate().filter(|&(place, rank)| place != rank.1) {
            records[place * stride..][..stride].copy_from_slice(&self.unsorted[number * stride..][..stride]);
        }
    }

    /// The task's own frame, if one of its children is being searched, so that it can be [`split`](Self::split).
    pub fn splittable(&self) -> Option<&PathFrame> {
        self.frames.get(self.route.len() + 1).map(|_| &self.frames[self.route.len()])
    }

    /// Narrows the task to the child being searched, and gives up any later children.
    pub fn split(&mut self, budget: &Budget) -> Result<Option<Batch>, Full> {
        let level = self.route.len();
        let PathFrame { next, end, .. } = self.frames[level];
        let place = (next - self.frames[level - 1].end) as u32;
        let mut batch = None;
        if next < end {
            let lease = budget.lease((level + end - next) * (self.nodes.stride() + 1) * 8)?;
            let path = self.frames[1..=level].iter().map(|frame| frame.node);
            let path = path.flat_map(|index| self.nodes.get(index).record).copied().collect();
            let children = (next..end).rev().flat_map(|index| self.nodes.get(index).record).copied().collect();
            let route = self.route.iter().copied().chain([place]).collect();
            batch = Some(Batch { route, path, children, _lease: lease });
        }
        self.frames[level].next = end;
        self.route.push(place - 1);
        Ok(batch)
    }
}

/// With a constant stride, a record moves as a few vectors.
#[inline(always)]
fn sort_few<const STRIDE: usize>(records: &mut [u64], rank: impl Fn(&[u64]) -> Cost) {
    let records = records.as_chunks_mut::<STRIDE>().0;
    for next in 1..records.len() {
        let (mut place, moving) = (next, records[next]);
        while place > 0 && rank(&records[place - 1]) > rank(&moving) {
            records[place] = records[place - 1];
            place -= 1;
        }
        records[place] = moving;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_few_records_are_sorted_whole_and_stably() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 0..12 {
            let mut wanted: Vec<_> = (0..count).map(|number| [random.u64(..4), number]).collect();
            let mut records = wanted.concat();
            super::sort_few::<2>(&mut records, |record| record[0] as super::Cost);
            wanted.sort_by_key(|record| record[0]);
            assert_eq!(records, wanted.concat());
        }
    }
}
