//! The cheapest way to pair rows with columns, by shortest augmenting paths.

use super::Kernel;

/// The area holds the numbers of rows and of columns, a price for each column, and the costs, a row every `pitch` words.
///
/// The prices stay from one call to the next. Successive states differ in a row or two, so nearly every row finds its
/// column at once, and a call costs about as much as reading the costs.
pub(crate) struct Assignment {
    pub pitch: usize,
}

const FREE: u8 = u8::MAX;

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

/// Each row ends at a column whose cost less its price is the least in that row, which proves the total cheapest.
#[inline(always)]
fn assign(rows: usize, prices: &mut [i64], cost: impl Fn(usize, usize) -> i64) -> i64 {
    let columns = prices.len();
    let (mut owner, mut came_from) = ([FREE; Assignment::MOST], [FREE; Assignment::MOST]);
    let mut distance = [0; Assignment::MOST];
    for new_row in 0..rows {
        distance[..columns].fill(i64::MAX);
        let (mut row, mut column, mut offset, mut reached) = (new_row, FREE, 0, 0u64);
        while row != usize::from(FREE) {
            let mut nearest = (i64::MAX, 0);
            for other in (0..columns).filter(|other| reached >> other & 1 == 0) {
                let through = offset + cost(row, other) - prices[other];
                if through < distance[other] {
                    (distance[other], came_from[other]) = (through, column);
                }
                // Ties are many, and a free column ends the path.
                let rank = 2 * distance[other] + i64::from(owner[other] != FREE);
                nearest = if rank < nearest.0 { (rank, other) } else { nearest };
            }
            let next = nearest.1;
            (row, column, reached) = (owner[next].into(), next as u8, reached | 1 << next);
            if owner[next] != FREE {
                offset = distance[next] - cost(row, next) + prices[next];
            }
        }
        super::set_bits(&[reached]).for_each(|other| prices[other] += distance[other] - distance[usize::from(column)]);
        while column != FREE {
            let before = came_from[usize::from(column)];
            owner[usize::from(column)] = if before == FREE { new_row as u8 } else { owner[usize::from(before)] };
            column = before;
        }
    }
    (0..columns).filter(|&column| owner[column] != FREE).map(|column| cost(owner[column].into(), column)).sum()
}
