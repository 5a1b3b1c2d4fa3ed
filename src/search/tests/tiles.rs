//! Sliding tiles on a board of up to 16 cells: a problem large enough to meet limits and changes of course.

use crate::model::{Cost, Expansion, Halt, Head, Model, Nodes, Outcome, Problem, Purpose, Request, Stop, Traits};

/// Four bits a cell. The goal has tile `n` in cell `n`, 0 being the gap.
pub struct ToyTiles {
    pub traits: Traits,
    width: usize,
    cells: usize,
    start: u64,
}

impl ToyTiles {
    pub fn new(width: usize, tiles: &[u64], bounded: bool) -> Self {
        let traits = Traits { state_words: 1, unit_costs: true, bounded, ..Traits::default() };
        Self { traits, width, cells: tiles.len(), start: tiles.iter().rev().fold(0, |board, tile| board << 4 | tile) }
    }

    fn distance(&self, from: usize, to: usize) -> usize {
        (from / self.width).abs_diff(to / self.width) + (from % self.width).abs_diff(to % self.width)
    }

    fn head(&self, cost: Cost, board: u64) -> Head {
        let placed = (0..self.cells).map(|cell| (cell, tile(board, cell))).filter(|&(_, tile)| tile != 0);
        let distance = placed.map(|(cell, tile)| self.distance(cell, tile) as Cost).sum();
        let outcome = if distance == 0 { Outcome::Goal } else { Outcome::Open };
        Head::new(cost, if self.traits.bounded { distance } else { 0 }, outcome)
    }
}

fn tile(board: u64, cell: usize) -> usize {
    (board >> (4 * cell) & 15) as usize
}

impl Problem for ToyTiles {
    fn traits(&self) -> &Traits {
        &self.traits
    }

    fn model<'a>(&'a self, _: Purpose, _: &'a Stop) -> Box<dyn Model + 'a> {
        Box::new(self)
    }
}

impl Model for &ToyTiles {
    fn start(&mut self, nodes: &mut Nodes) -> Result<(), Halt> {
        nodes.push(self.head(0, self.start), &[self.start]);
        Ok(())
    }

    fn expand(&mut self, nodes: &mut Nodes, request: Request) -> Result<Expansion, Halt> {
        let board = nodes.get(request.node).state()[0];
        let gap = (0..self.cells).find(|&cell| tile(board, cell) == 0).unwrap();
        let mut expansion = Expansion::NONE;
        for cell in (0..self.cells).filter(|&cell| self.distance(cell, gap) == 1) {
            let moved = tile(board, cell) as u64;
            let child = board ^ moved << (4 * cell) ^ moved << (4 * gap);
            let head = Head { tag: (gap * 256 + cell * 16) as u32 + moved as u32, ..self.head(1, child) };
            expansion.generated += 1;
            if 1 + head.bound > request.budget {
                expansion.rejected = expansion.rejected.min(1 + head.bound);
            } else if request.parent.is_some_and(|parent| nodes.get(parent).state() == [child]) {
                expansion.undo = 1;
            } else {
                nodes.push(head, &[child]);
            }
        }
        Ok(expansion)
    }
}
