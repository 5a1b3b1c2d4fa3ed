//! Times the bundled scripts against plain solvers of the same levels, on one thread, and checks that they agree.
//!
//! `cargo bench` compares the back ends too; `cargo bench -- optimisations` switches each optimisation off in turn;
//! `cargo bench -- growth` measures larger jobs.

mod baselines;
mod field;
mod growth;

use std::time::Instant;

use fastrand::Rng;
use field::Field;
use gridply::{Counting, Error, Evaluator, Optimisation, Options, Puzzle};

struct Workload {
    title: &'static str,
    puzzle: &'static str,
    levels: String,
    /// Count the sequences of this many moves, in place of solving.
    depth: Option<usize>,
    baseline: Box<dyn Fn() -> Vec<i64>>,
}

impl Workload {
    fn of_fields(
        title: &'static str,
        puzzle: &'static str,
        first: u8,
        fields: Vec<Field>,
        solve: fn(&Field) -> i64,
    ) -> Self {
        let levels = fields.iter().map(|field| field.text(first)).collect();
        Self { title, puzzle, levels, depth: None, baseline: Box::new(move || fields.iter().map(solve).collect()) }
    }

    /// The seconds taken, from compiling the script to replaying the last solution.
    fn time(&self, wanted: &[i64], tune: impl Fn(&mut Options)) -> Result<f64, Error> {
        let mut options = Options::default();
        options.threads = 1;
        if self.puzzle == "sliding-tiles" {
            // The plain solver has the Manhattan distance alone.
            options.without = vec!["patterns".into(), "transposed_patterns".into()];
        }
        tune(&mut options);
        let (began, puzzle) = (Instant::now(), Puzzle::bundled(self.puzzle)?);
        let answer = |level| match self.depth {
            Some(depth) => {
                Ok(puzzle.count(&level?, Counting::Sequences, Some(depth), &options)?.by_depth[depth] as i64)
            }
            None => Ok(puzzle.solve(&level?, &options)?.value.unwrap_or(0)),
        };
        let answers =
            puzzle.read_levels(self.title, self.levels.as_bytes()).map(answer).collect::<Result<Vec<_>, Error>>()?;
        assert_eq!(answers, wanted, "{}", self.title);
        Ok(began.elapsed().as_secs_f64())
    }
}

fn scrambled(rng: &mut Rng, moves: usize) -> [usize; 16] {
    let (mut tiles, mut gap) = (std::array::from_fn(|tile| tile), 0);
    for _ in 0..moves {
        let from = rng.choice(baselines::beside(gap).collect::<Vec<_>>()).expect("a neighbour");
        tiles.swap(std::mem::replace(&mut gap, from), from);
    }
    tiles
}

fn workloads() -> Vec<Workload> {
    const DEPTH: usize = 4;
    let rng = &mut Rng::with_seed(1);
    let gems = (0..300).map(|_| Field::random(rng, 8, 8, 6)).collect();
    let blocks = (0..100).map(|_| Field::at_rest(rng, 30, 4)).collect();
    let shapes = (0..20).map(|_| Field::random(rng, 5, 7, 4)).collect();
    let balls = (0..3).map(|_| Field::random(rng, 15, 15, 5)).collect();
    let boards: Vec<_> = (0..20).map(|_| scrambled(rng, 250)).collect();
    vec![
        Workload::of_fields("Gem and Prince, 300 of 8x8", "gem-prince", b'1', gems, baselines::gem_prince),
        Workload::of_fields("Ennichi, 100 of 30x30", "ennichi", b'A', blocks, baselines::ennichi),
        Workload::of_fields("Former, 20 of 5x7", "former", b'1', shapes, baselines::former),
        Workload {
            depth: Some(DEPTH),
            ..Workload::of_fields("SameGame, 4 moves on 3 of 15x15", "samegame", b'0', balls, |field| {
                baselines::samegame(field, DEPTH)
            })
        },
        Workload {
            title: "Fifteen puzzle, 20 scrambles",
            puzzle: "sliding-tiles",
            levels: boards.iter().map(|tiles| tiles.map(|tile| tile.to_string()).join(" ") + "\n\n").collect(),
            depth: None,
            baseline: Box::new(move || boards.iter().copied().map(baselines::fifteen).collect()),
        },
    ]
}

fn main() -> Result<(), Error> {
    if std::env::args().any(|argument| argument == "growth") {
        return growth::run();
    }
    let each_optimisation = std::env::args().any(|argument| argument == "optimisations");
    for workload in workloads() {
        let began = Instant::now();
        let wanted = (workload.baseline)();
        let baseline = began.elapsed().as_secs_f64();
        let default = workload.time(&wanted, |_| {})?;
        let report = |name: &str, seconds: f64| {
            println!("  {name:26} {seconds:8.3} s  {:6.1} times the default", seconds / default)
        };
        println!("{}", workload.title);
        report("default", default);
        report("plain solver", baseline);
        report("interpreter", workload.time(&wanted, |options| options.evaluator = Evaluator::Interpreter)?);
        for &off in Optimisation::ALL.iter().filter(|&&off| each_optimisation || off == Optimisation::Simd) {
            report(&format!("without {}", off.name()), workload.time(&wanted, |options| options.disabled = vec![off])?);
        }
    }
    Ok(())
}
