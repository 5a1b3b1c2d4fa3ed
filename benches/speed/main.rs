//! Times the bundled scripts against solvers written for one puzzle each, on one thread, and checks that they agree.
//!
//! `cargo bench` compares the back ends too; `cargo bench -- optimisations` switches each optimisation off in turn;
//! `cargo bench -- growth` measures larger jobs.

mod baselines;
mod bitboard;
mod field;
mod growth;

use std::time::Instant;

use baselines::Job;
use fastrand::Rng;
use field::Field;
use gridply::{Counting, Error, Evaluator, Optimisation, Options, Puzzle};

struct Workload {
    title: &'static str,
    job: Job,
}

impl Workload {
    /// The bundled script, and the text of the levels.
    fn puzzle_and_levels(&self) -> (&'static str, String) {
        let text = |fields: &[Field], first| fields.iter().map(|field| field.text(first)).collect();
        let line = |tiles: &[usize; 16]| tiles.map(|tile| tile.to_string()).join(" ") + "\n\n";
        match &self.job {
            Job::GemAndPrince(fields) => ("gem-prince", text(fields, b'1')),
            Job::Ennichi(fields) => ("ennichi", text(fields, b'A')),
            Job::Former(fields) => ("former", text(fields, b'1')),
            Job::SameGame(fields, _) => ("samegame", text(fields, b'0')),
            Job::Fifteen(boards) => ("sliding-tiles", boards.iter().map(line).collect()),
        }
    }

    /// The seconds taken, from compiling the script to replaying the last solution.
    fn time(&self, wanted: &[i64], tune: impl Fn(&mut Options)) -> Result<f64, Error> {
        let mut options = Options::default();
        options.threads = 1;
        if let Job::Fifteen(_) = self.job {
            // The baseline has the Manhattan distance alone.
            options.without = vec!["patterns".into(), "transposed_patterns".into()];
        }
        tune(&mut options);
        let (name, levels) = self.puzzle_and_levels();
        let (began, puzzle) = (Instant::now(), Puzzle::bundled(name)?);
        let answer = |level| match self.job {
            Job::SameGame(_, depth) => {
                Ok(puzzle.count(&level?, Counting::Sequences, Some(depth), &options)?.by_depth[depth] as i64)
            }
            _ => Ok(puzzle.solve(&level?, &options)?.value.unwrap_or(0)),
        };
        let answers =
            puzzle.read_levels(self.title, levels.as_bytes()).map(answer).collect::<Result<Vec<_>, Error>>()?;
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

fn workloads() -> [Workload; 5] {
    let rng = &mut Rng::with_seed(1);
    let gems = (0..300).map(|_| Field::random(rng, 8, 8, 6)).collect();
    let blocks = (0..100).map(|_| Field::at_rest(rng, 30, 4)).collect();
    let shapes = (0..20).map(|_| Field::random(rng, 6, 7, 4)).collect();
    let balls = (0..3).map(|_| Field::random(rng, 15, 15, 5)).collect();
    let boards = (0..20).map(|_| scrambled(rng, 250)).collect();
    [
        Workload { title: "Gem and Prince, 300 of 8x8", job: Job::GemAndPrince(gems) },
        Workload { title: "Ennichi, 100 of 30x30", job: Job::Ennichi(blocks) },
        Workload { title: "Former, 20 of 6x7", job: Job::Former(shapes) },
        Workload { title: "SameGame, 4 moves on 3 of 15x15", job: Job::SameGame(balls, 4) },
        Workload { title: "Fifteen puzzle, 20 scrambles", job: Job::Fifteen(boards) },
    ]
}

fn main() -> Result<(), Error> {
    if std::env::args().any(|argument| argument == "growth") {
        return growth::run();
    }
    let each_optimisation = std::env::args().any(|argument| argument == "optimisations");
    for workload in workloads() {
        let began = Instant::now();
        let wanted = workload.job.answers();
        let baseline = began.elapsed().as_secs_f64();
        let default = workload.time(&wanted, |_| {})?;
        let report = |name: &str, seconds: f64| {
            println!("  {name:26} {seconds:8.3} s  {:6.1} times the default", seconds / default)
        };
        println!("{}", workload.title);
        report("default", default);
        report("baseline", baseline);
        report("interpreter", workload.time(&wanted, |options| options.evaluator = Evaluator::Interpreter)?);
        for &off in Optimisation::ALL.iter().filter(|&&off| each_optimisation || off == Optimisation::Simd) {
            report(&format!("without {}", off.name()), workload.time(&wanted, |options| options.disabled = vec![off])?);
        }
    }
    Ok(())
}
