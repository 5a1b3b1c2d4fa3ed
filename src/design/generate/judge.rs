//! Whether a level meets the order. Whatever a limit leaves unproved counts against it.

use super::genre::Canvas;
use super::studio::Studio;
use super::{MadeLevel, Order};
use crate::design::sketch::Sketch;
use crate::diagnostic::{Error, ErrorKind};
use crate::ir::Objective;
use crate::level::Level;
use crate::model::{Halt, Stop};
use crate::solve::check::expect::solution_without;
use crate::solve::{Options, Session, Solution, Status};

/// Loading a level and lowering its rules take about as long as finding so many of its states.
const OPENING_WORK: u64 = 500;
/// The states that a search expands in the time that a graph takes for one, and a walk on the reference evaluator.
const SEARCH_SPEED: u64 = 4;
const REFERENCE_SLOWNESS: u64 = 100;

/// Why a candidate is refused.
#[derive(Clone, Debug)]
pub(super) enum Flaw {
    /// The script refuses it, or fails on it.
    Script(Error),
    /// A `generate require`, as it is written.
    Condition(String),
    Unlike,
    TooHard,
    Unsolvable,
    Solved,
    Below(i64),
    Above(i64),
    /// With the number of optimal solutions.
    Ambiguous(f64),
    /// A setting, and whether it at least changes the optimum.
    Needless(String, bool),
    Avoidable(String),
    Idle,
    Repeat,
}

impl From<Halt> for Flaw {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Failed(error) => error.into(),
            Halt::Stopped(_) => Self::TooHard,
        }
    }
}

impl From<Error> for Flaw {
    fn from(error: Error) -> Self {
        Self::Script(error)
    }
}

impl Order {
    pub(super) fn range_flaw(&self, value: i64) -> Option<Flaw> {
        let below = self.least.filter(|&least| value < least).map(Flaw::Below);
        below.or(self.most.filter(|&most| value > most).map(Flaw::Above))
    }
}

/// The searches of one climb.
pub(super) struct Judge<'a> {
    pub studio: &'a Studio<'a>,
    pub canvas: &'a Canvas,
    pub stop: Stop,
    /// So far, in states of a graph. Unlike the time, it is the same in every run.
    pub work: u64,
}

impl Judge<'_> {
    /// The session has a candidate's share of the time.
    pub fn open(&mut self, level: &Level, options: &Options) -> Result<Session, Flaw> {
        self.work += OPENING_WORK;
        let session = Session::open_until(self.studio.puzzle, level, options, self.stop.within(options.time_limit))?;
        match session.game.unmet_condition(&session.stop)? {
            Some(condition) => Err(Flaw::Condition(condition.to_owned())),
            None => Ok(session),
        }
    }

    pub fn open_sketch(&mut self, sketch: &Sketch) -> Result<Session, Flaw> {
        self.open(&sketch.to_level(&self.studio.puzzle.script), &self.studio.options)
    }

    /// If the given levels are at rest, lets what would fall or vanish do so first.
    pub fn open_at_rest(&mut self, sketch: &mut Sketch) -> Result<Session, Flaw> {
        let session = self.open_sketch(sketch)?;
        if !self.studio.rests {
            return Ok(session);
        }
        let rested = session.game.start_at_rest(&session.stop)?.ok_or(Flaw::Unlike)?;
        if rested.layers == session.start.layers {
            return Ok(session);
        }
        sketch.layers = rested.layers;
        if self.studio.genre.can_show(sketch, self.canvas) { self.open_sketch(sketch) } else { Err(Flaw::Unlike) }
    }

    pub fn search(&mut self, session: &Session) -> Result<Solution, Flaw> {
        let solution = session.solve()?;
        self.work += OPENING_WORK + solution.stats.expanded / SEARCH_SPEED;
        Ok(solution)
    }

    /// The first condition besides the range that a level with this optimum fails, or each of them if `is_thorough`.
    pub fn flaws(
        &mut self,
        session: &Session,
        level: &Level,
        optimum: i64,
        is_thorough: bool,
    ) -> Result<Vec<Flaw>, Flaw> {
        let (order, mut flaws) = (self.studio.order, Vec::new());
        if order.unique {
            let count = self.count(session, optimum)?.parse().unwrap_or(f64::MAX);
            flaws.extend((count > 1.0).then_some(Flaw::Ambiguous(count)));
        }
        for (name, value) in &order.needs {
            if is_thorough || flaws.is_empty() {
                let options = Options { set: vec![(name.clone(), value.clone())], ..session.options.clone() };
                let other =
                    self.search(&Session::open_until(&session.puzzle, level, &options, session.stop.clone())?)?;
                match (other.status, other.value) {
                    (Status::Unsolvable, _) => {}
                    (_, None) => return Err(Flaw::TooHard),
                    (_, Some(other)) => flaws.push(Flaw::Needless(format!("{name}={value}"), other != optimum)),
                }
            }
        }
        for name in &order.uses {
            if is_thorough || flaws.is_empty() {
                let mut slow = session.clone();
                slow.options.node_limit = session.options.node_limit.map(|limit| limit / REFERENCE_SLOWNESS);
                self.work += 4 * OPENING_WORK;
                flaws.extend(solution_without(&slow, name)?.map(|_| Flaw::Avoidable(name.clone())));
            }
        }
        Ok(flaws)
    }

    fn count(&mut self, session: &Session, optimum: i64) -> Result<String, Flaw> {
        let optima = session.optima(optimum)?;
        self.work += OPENING_WORK + optima.states() as u64;
        Ok(optima.count()?)
    }

    /// Proves all of the order but `minimal`, of the level that the sketch's text reads as.
    pub fn prove(&mut self, sketch: &Sketch) -> Result<MadeLevel, Flaw> {
        let puzzle = self.studio.puzzle;
        let text = puzzle.level_text(&sketch.to_level(&puzzle.script))?;
        let loaded = puzzle.read_levels("<made level>", text.as_bytes()).next().ok_or(Flaw::Unlike)??;
        let session = self.open(&loaded, &self.studio.options)?;
        let solution = self.search(&session)?;
        let value = optimum(&solution)?;
        let flaw = match self.studio.order.range_flaw(value) {
            None => self.flaws(&session, &loaded, value, false)?.pop(),
            flaw => flaw,
        };
        let (board, moves) = (session.game.board_rows(&session.start), solution.moves);
        flaw.map_or(Ok(MadeLevel { level: 0, text, board, value, count: None, moves, loaded }), Err)
    }

    /// Proves the whole order, after taking away idle pieces if it asks for that.
    pub fn finish(&mut self, mut sketch: Sketch) -> Result<(Sketch, MadeLevel), Flaw> {
        let mut made = self.prove(&sketch)?;
        while self.studio.order.minimal
            && let Some(mut rest) = self.without_an_idle_piece(&sketch, made.value)?
        {
            self.studio.genre.tidy(&mut rest, self.canvas);
            made = self.open_at_rest(&mut rest).and_then(|_| self.prove(&rest)).map_err(|_| Flaw::Idle)?;
            if !self.studio.genre.can_show(&rest, self.canvas) {
                return Err(Flaw::Idle);
            }
            sketch = rest;
        }
        let session = self.open(&made.loaded, &self.studio.options)?;
        made.count = if self.studio.order.unique { Some("1".into()) } else { self.count(&session, made.value).ok() };
        Ok((sketch, made))
    }

    fn without_an_idle_piece(&mut self, sketch: &Sketch, optimum: i64) -> Result<Option<Sketch>, Flaw> {
        let (script, anatomy) = (self.studio.genre.script, &self.studio.genre.anatomy);
        for piece in anatomy.pieces(script, sketch, &self.canvas.exempt) {
            for (cells, rest) in sketch.without(script, &piece) {
                match self.prove(&rest) {
                    _ if cells.iter().any(|&cell| self.canvas.exempt[cell]) => {}
                    Ok(other) if other.value == optimum => return Ok(Some(rest)),
                    Err(Flaw::Script(error)) if error.kind() != ErrorKind::Internal => continue,
                    Err(flaw @ (Flaw::TooHard | Flaw::Script(_))) => return Err(flaw),
                    _ => {}
                }
                break;
            }
        }
        Ok(None)
    }
}

pub(super) fn optimum(solution: &Solution) -> Result<i64, Flaw> {
    let is_score = solution.game.as_ref().is_some_and(|game| game.script.objective == Objective::BestScore);
    match (solution.status, solution.value) {
        (Status::Optimal, Some(value)) if solution.moves.is_empty() || value == 0 && !is_score => Err(Flaw::Solved),
        (Status::Optimal, Some(value)) => Ok(value),
        (Status::Unsolvable, _) => Err(Flaw::Unsolvable),
        _ => Err(Flaw::TooHard),
    }
}
