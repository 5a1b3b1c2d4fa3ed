//! What tiles are seen to do in a sample of moves. A script does not declare that its tiles are pieces; it shows.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::Layers;
use crate::ir::ColourId;
use crate::model::{Interrupt, Stop};
use crate::reference::{Game, GameStatus};

/// The length of the random walk, and the moves looked at in each of its states.
const STEPS: usize = 40;
const MOVES: usize = 24;
/// Only a script with very slow moves meets this.
const TIME: Duration = Duration::from_millis(400);

#[derive(Debug, Default)]
pub(crate) struct Behaviour {
    pub columns: usize,
    /// The main layer at the start.
    pub start: Vec<ColourId>,
    pub seen: BTreeSet<ColourId>,
    /// Colours with joined cells.
    pub clumped: BTreeSet<ColourId>,
    /// Colours whose clumps have changed shape, come or gone.
    pub reshaped: BTreeSet<ColourId>,
    /// Colours of which several joined cells have moved as one.
    pub carried: BTreeSet<ColourId>,
    /// The cells that have held a tile of any layer, with its colour.
    pub visited: BTreeSet<(usize, ColourId)>,
}

impl Behaviour {
    pub fn new(columns: usize, start: &Layers) -> Self {
        let mut behaviour = Self { columns, start: start[0].clone(), ..Self::default() };
        behaviour.see(start);
        behaviour.clumped = clumps(&start[0], columns)
            .into_iter()
            .filter(|(_, all)| is_joined(all))
            .map(|(colour, _)| colour)
            .collect();
        behaviour
    }

    /// A fault in the script just ends the sample: playing will report it.
    pub fn of(game: &Game) -> Self {
        let mut behaviour = Self::new(game.columns, &game.start.layers);
        let (stop, mut random) = (Stop::new(Some(TIME), Interrupt::new()), fastrand::Rng::with_seed(1));
        let mut state = game.start.clone();
        for _ in 0..STEPS {
            let is_open = stop.check().is_ok() && matches!(game.status(&state, &stop), Ok(GameStatus::Open));
            let moves = if is_open { game.first_moves(&state, MOVES, &stop).unwrap_or_default() } else { Vec::new() };
            moves.iter().for_each(|played| behaviour.watch(&state.layers, &played.state.layers));
            state = random.choice(moves).map_or_else(|| game.start.clone(), |played| played.state);
        }
        behaviour
    }

    pub fn watch(&mut self, before: &Layers, after: &Layers) {
        self.see(after);
        let (before, after) = (clumps(&before[0], self.columns), clumps(&after[0], self.columns));
        for colour in before.keys().chain(after.keys()) {
            match (before.get(colour), after.get(colour)) {
                (Some(before), Some(after)) if shapes(before) == shapes(after) => {
                    if before.iter().any(|clump| clump.len() > 1 && !after.contains(clump)) {
                        self.carried.insert(*colour);
                    }
                }
                _ => drop(self.reshaped.insert(*colour)),
            }
        }
    }

    fn see(&mut self, layers: &Layers) {
        let tiles = layers.iter().flat_map(|layer| layer.iter().copied().enumerate());
        for (cell, colour) in tiles.filter(|&(_, colour)| colour != ColourId::EMPTY) {
            self.seen.insert(colour);
            self.visited.insert((cell, colour));
        }
    }
}

fn is_joined(clumps: &[Vec<usize>]) -> bool {
    clumps.iter().any(|clump| clump.len() > 1)
}

fn shapes(clumps: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut shapes: Vec<Vec<usize>> =
        clumps.iter().map(|cells| cells.iter().map(|cell| cell - cells[0]).collect()).collect();
    shapes.sort();
    shapes
}

fn clumps(layer: &[ColourId], columns: usize) -> BTreeMap<ColourId, Vec<Vec<usize>>> {
    let mut clumps = BTreeMap::<_, Vec<_>>::new();
    for cells in regions(layer, columns).into_iter().filter(|cells| layer[cells[0]] != ColourId::EMPTY) {
        clumps.entry(layer[cells[0]]).or_default().push(cells);
    }
    clumps
}

/// The sets of side-by-side cells that hold the same, each in reading order.
pub(super) fn regions<T: PartialEq>(cells: &[T], columns: usize) -> Vec<Vec<usize>> {
    let (mut is_taken, mut regions) = (vec![false; cells.len()], Vec::new());
    for first in 0..cells.len() {
        let (mut region, mut waiting) = (Vec::new(), vec![first]);
        while let Some(cell) = waiting.pop() {
            if cells.get(cell) == Some(&cells[first]) && !std::mem::replace(&mut is_taken[cell], true) {
                region.push(cell);
                let across = [(cell % columns > 0).then(|| cell - 1), ((cell + 1) % columns > 0).then_some(cell + 1)];
                waiting.extend(across.into_iter().chain([cell.checked_sub(columns), Some(cell + columns)]).flatten());
            }
        }
        region.sort_unstable();
        regions.extend((!region.is_empty()).then_some(region));
    }
    regions
}
