//! The cheapest way to pair rows with columns, by the Hungarian method with sets of columns as bits.

use super::{Kernel, low_bits};

/// The area holds the numbers of rows and of columns, a price for each column, and the costs, a row every `pitch` words.
///
/// The prices stay from one call to the next. Successive states differ in a row or two, so nearly every row finds its
/// column at once, and a call costs about as much as reading the costs.
pub(crate) struct Assignment {
    pub pitch: usize,
}

impl Assignment {
    /// The most rows, and the most columns.
    pub const MOST: usize = 64;
    pub const COSTS: usize = 2 + Self::MOST;
    pub const KERNEL: Kernel<Self> = solve;

    pub fn area_words(&self) -> usize {
        Self::COSTS + Self::MOST * self.pitch
    }
}

unsafe extern "C" fn solve(job: &Assignment, area: *mut u64) -> u64 {
    // SAFETY: the contract of `Kernel`.
    let area = unsafe { std::slice::from_raw_parts_mut(area.cast::<i64>(), job.area_words()) };
    let (rows, columns) = (area[0] as usize, area[1] as usize);
    let (prices, costs) = area[2..].split_at_mut(Assignment::MOST);
    let prices = &mut prices[..rows.max(columns)];
    // A column that stays free must have the highest price, and only a square leaves none free.
    let highest = prices.iter().copied().max().unwrap_or(0);
    prices.iter_mut().for_each(|price| *price = if rows == columns { *price - highest } else { 0 });
    let total = match rows <= columns {
        true => assign(rows, prices, |row, column| costs[row * job.pitch + column]),
        false => assign(columns, prices, |column, row| costs[row * job.pitch + column]),
    };
    total as u64
}

fn each(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}

/// Each row ends at a column whose cost less its price is the least in that row, which proves the total cheapest.
#[inline(always)]
fn assign(rows: usize, prices: &mut [i64], cost: impl Fn(usize, usize) -> i64) -> i64 {
    let (columns, all) = (prices.len(), low_bits(prices.len()));
    // For each row: at most its least cost less price, and the columns at which it is just that.
    let (mut least, mut tight) = ([i64::MAX; Assignment::MOST], [0u64; Assignment::MOST]);
    for row in 0..rows {
        let (mut lowest, mut at) = (i64::MAX, 0);
        for (column, price) in prices.iter().enumerate() {
            let net = cost(row, column) - price;
            at = at & u64::from(net < lowest).wrapping_sub(1) | u64::from(net <= lowest) << column;
            lowest = lowest.min(net);
        }
        (least[row], tight[row]) = (lowest, at);
    }
    let [mut owner, mut column_of, mut came_from] = [[0u8; Assignment::MOST]; 3];
    let mut free = all;
    for new_row in 0..rows {
        let (mut tree, mut waiting, mut reached) = (1u64 << new_row, 1u64 << new_row, 0);
        let mut column = loop {
            if waiting == 0 {
                // The rows of the tree want too few columns, so those get dearer until another is as good.
                let mut rise = i64::MAX;
                for row in each(tree) {
                    each(all & !reached)
                        .for_each(|other| rise = rise.min(cost(row, other) - prices[other] - least[row]));
                }
                each(reached).for_each(|column| prices[column] -= rise);
                each(low_bits(rows) & !tree).for_each(|row| tight[row] &= !reached);
                for row in each(tree) {
                    least[row] += rise;
                    (0..columns).for_each(|to| tight[row] |= u64::from(cost(row, to) - prices[to] == least[row]) << to);
                }
                waiting = tree;
            }
            let row = waiting.trailing_zeros() as usize;
            let new = tight[row] & !reached;
            if let Some(column) = each(new & free).next() {
                came_from[column] = row as u8;
                break column;
            }
            (waiting, reached) = (waiting & (waiting - 1), reached | new);
            for column in each(new) {
                came_from[column] = row as u8;
                (tree, waiting) = (tree | 1 << owner[column], waiting | 1 << owner[column]);
            }
        };
        free ^= 1 << column;
        loop {
            let row = usize::from(came_from[column]);
            owner[column] = row as u8;
            column = std::mem::replace(&mut column_of[row], column as u8).into();
            if row == new_row {
                break;
            }
        }
    }
    (0..rows).map(|row| cost(row, column_of[row].into())).sum()
}
