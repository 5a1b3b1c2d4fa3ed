//! What the command does, with the results in the command's own JSON.

use std::ops::ControlFlow;

use gridply::{Counting, Error, Lab, Level, Options, Order, Puzzle, TreeOptions, View};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(tag = "job", rename_all = "snake_case")]
pub enum Job {
    Solve,
    SolveMany,
    SolveAll { most: usize },
    Count { depth: Option<usize>, symmetry: bool, sequences: bool },
    Tree { view: Option<View>, depth: Option<usize>, max_nodes: Option<usize> },
    Replay { moves: String },
    Draw { moves: String },
    Analyse,
    Check,
    Audit,
    Compare,
    Suggest,
    Generate(Wanted),
}

#[derive(Deserialize)]
pub struct Wanted {
    count: usize,
    size: Option<(usize, usize)>,
    value: (Option<i64>, Option<i64>),
    unique: bool,
    minimal: bool,
    needs: Vec<(String, String)>,
    uses: Vec<String>,
    hardest: bool,
}

impl Job {
    /// A job that is about one level is given one.
    pub fn run(self, puzzle: &Puzzle, levels: &[Level], options: &Options) -> Result<Value, Error> {
        Ok(match self {
            Self::Solve => json!(puzzle.solve(&levels[0], options)?),
            Self::SolveMany => solve_many(puzzle, levels, options)?,
            Self::SolveAll { most } => json!(puzzle.solve_all(&levels[0], options, most)?),
            Self::Count { depth, symmetry, sequences } => {
                let states = if symmetry { Counting::SymmetricStates } else { Counting::States };
                json!(puzzle.count(&levels[0], if sequences { Counting::Sequences } else { states }, depth, options)?)
            }
            Self::Tree { view, depth, max_nodes } => {
                let mut shape = TreeOptions::default();
                (shape.view, shape.depth, shape.max_nodes) = (view, depth, max_nodes.unwrap_or(shape.max_nodes));
                json!(puzzle.tree(&levels[0], &shape, options)?)
            }
            Self::Replay { moves } => json!(puzzle.replay(&levels[0], &moves, options)?),
            Self::Draw { moves } => json!(puzzle.replay(&levels[0], &moves, options)?.to_svg()),
            Self::Analyse => json!(puzzle.analyse(&levels[0], options)?),
            Self::Check => {
                let check = puzzle.check_with(levels, options)?;
                json!({"passed": check.passed(), "tests": check.tests, "audit": check.audit, "warnings": check.diagnostics})
            }
            Self::Audit => json!(Lab::new(puzzle).audit(levels, options)?),
            Self::Compare => json!(Lab::new(puzzle).compare(levels, options)?),
            Self::Suggest => json!(Lab::new(puzzle).suggest(levels, options)?.passed),
            Self::Generate(wanted) => json!(puzzle.generate(levels, &wanted.order(), options)?),
        })
    }
}

impl Wanted {
    fn order(self) -> Order {
        let mut order = Order::default();
        (order.count, order.size, (order.least, order.most)) = (self.count, self.size, self.value);
        (order.unique, order.minimal, order.hardest) = (self.unique, self.minimal, self.hardest);
        (order.needs, order.uses) = (self.needs, self.uses);
        order
    }
}

fn solve_many(puzzle: &Puzzle, levels: &[Level], options: &Options) -> Result<Value, Error> {
    let mut results = Vec::new();
    puzzle.solve_many(levels.iter().cloned().map(Ok), options, |result| {
        let flow = if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        results.push(result.map(|solution| json!(solution)));
        flow
    });
    results.into_iter().collect()
}
