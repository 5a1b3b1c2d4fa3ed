//! One level, loaded with one set of options.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::play::{PlayedGame, contradiction};
use super::stages::{StageMark, Staged};
use super::{Options, Puzzle, Solution, Status, TABLE, cost_of, endless};
use crate::diagnostic::Error;
use crate::engine::Engine;
use crate::ir::{HintId, HintKind};
use crate::level::Level;
use crate::model::threads::cpu_time;
use crate::model::{Cost, GRACE, Halt, Problem, Stop, StopReason, UNBOUNDED, UNREACHABLE};
use crate::reference::{Game, State, Value};
use crate::search::{self, SearchFailure, SearchReport, Weight};

/// In cells. The work of a first game grows with the cube of the area.
const LARGE_BOARD: usize = 32 * 32;

/// Searches, trees and lists of solutions all begin at `start`, which [`at`](Self::at) moves. Cloning is cheap.
#[derive(Clone)]
pub(crate) struct Session {
    pub puzzle: Puzzle,
    pub game: Arc<Game>,
    pub engine: Arc<Engine>,
    pub start: State,
    pub options: Options,
    /// The deadline of all the session's work together.
    pub stop: Stop,
    pub position: usize,
    pub title: Option<String>,
    /// Where this one goes by a shortcut's moves, the one that has the game's own.
    pub real: Option<Arc<Self>>,
    pub(super) stage: StageMark,
    pub(super) began: Instant,
    /// The processor time that the thread which opened it had used by then.
    pub(super) began_cpu: Duration,
}

impl Puzzle {
    /// Finds the best solution that the limits allow, and proves what it can.
    pub fn solve(&self, level: &Level, options: &Options) -> Result<Solution, Error> {
        self.solve_by(level, options, |session| session.solve())
    }

    pub(crate) fn solve_by(
        &self,
        level: &Level,
        options: &Options,
        search: impl FnOnce(Session) -> Result<Solution, Error>,
    ) -> Result<Solution, Error> {
        let stop = options.stop();
        match Session::open_until(self, level, options, stop.clone()) {
            Ok(session) => search(session),
            Err(Halt::Stopped(reason)) => Ok(Solution {
                warnings: Vec::from_iter(stop.stall().cloned()),
                ..Solution::unstarted(level, options, reason)
            }),
            Err(Halt::Failed(error)) => Err(error),
        }
    }
}

impl Session {
    /// The time limit counts from now.
    pub fn open(puzzle: &Puzzle, level: &Level, options: &Options) -> Result<Self, Halt> {
        Self::open_until(puzzle, level, options, options.stop())
    }

    /// `stop` takes the place of the options' own.
    pub fn open_until(puzzle: &Puzzle, level: &Level, options: &Options, stop: Stop) -> Result<Self, Halt> {
        let (began, began_cpu) = (Instant::now(), cpu_time());
        let hints = options.hints(&puzzle.script)?;
        Weight::new(options.weight)?;
        let game = puzzle.load(level, options, &stop)?;
        Ok(Self {
            puzzle: puzzle.clone(),
            engine: Arc::new(puzzle.engine(game.clone(), &hints, options)),
            start: game.start.clone(),
            game,
            options: options.clone(),
            stop,
            position: level.position,
            title: level.title.clone(),
            real: None,
            stage: StageMark::FIRST,
            began,
            began_cpu,
        })
    }

    /// The same level from another state, under the same deadline.
    pub fn at(&self, state: &State) -> Self {
        Self { engine: Arc::new(self.engine.starting_at(state)), start: state.clone(), ..self.clone() }
    }

    /// The same with a part of the time that it has left.
    pub fn with_share(&self, part: f64) -> Self {
        Self { stop: self.stop.share(part), ..self.clone() }
    }

    /// The same level and start with just these hints.
    pub fn with_hints(&self, hints: &[HintId]) -> Self {
        self.on(self.engine.with_hints(&self.puzzle.compiler, hints))
    }

    /// The same with only some kinds of this one's hints.
    pub fn keeping(&self, keep: impl Fn(HintKind) -> bool) -> Self {
        let hints = self.game.script.select(self.engine.hints()).keeping(keep);
        if hints.len() == self.engine.hints().len() { self.clone() } else { self.with_hints(&hints) }
    }

    pub fn hint_name(&self, hint: HintId) -> &str {
        &self.game.script.hints[hint.index()].name
    }

    /// The hints at work, and the table if it is on.
    pub fn hint_names(&self) -> Vec<String> {
        let names = self.engine.hints().iter().map(|&hint| self.hint_name(hint));
        names.chain(self.options.uses_table().then_some(TABLE)).map(str::to_owned).collect()
    }

    pub fn solve(&self) -> Result<Solution, Error> {
        self.solve_with(&|stage| stage.search(&*stage.engine))
    }

    /// `search` is given each stage, whose engine may have tables and a shortcut's moves.
    pub fn solve_with(&self, search: &dyn Fn(&Self) -> Result<SearchReport, Error>) -> Result<Solution, Error> {
        let spare = self.spare_game();
        self.conclude(self.staged(search)?, spare)
    }

    /// The search, by the shortcut if there is one, with nothing replayed.
    pub(super) fn staged(&self, search: &dyn Fn(&Self) -> Result<SearchReport, Error>) -> Result<Staged, Error> {
        self.to_be_searched()?.in_stages(search)
    }

    pub(super) fn to_be_searched(&self) -> Result<Self, Error> {
        match self.shortcut().map(|(_, shortcut)| self.by_shortcut(shortcut)) {
            Some(Ok(by_shortcut)) => Ok(by_shortcut),
            Some(Err(Halt::Failed(error))) => Err(error),
            Some(Err(Halt::Stopped(_))) | None => Ok(self.clone()),
        }
    }

    /// One search, with neither tables nor shortcuts. `problem` wraps `self.engine`, and keeps its states and its start.
    pub fn solve_through(&self, problem: &dyn Problem) -> Result<Solution, Error> {
        let spare = self.spare_game();
        self.conclude(Staged::after(None, self.search(problem)?, self.clone()), spare)
    }

    pub(super) fn conclude(&self, staged: Staged, spare: Option<PlayedGame>) -> Result<Solution, Error> {
        let stats = staged.stats();
        let Staged { report, best, session: searched, left_out } = staged;
        let best = best.filter(|(cost, _)| spare.as_ref().is_none_or(|spare| *cost <= spare.total));
        let (line, cut_short) =
            best.map_or(Ok((None, None)), |(cost, states)| self.verify(&searched, &states, cost))?;
        let line = line.or(spare);
        let cost = line.as_ref().map(|line| line.total);
        let status = match cost {
            Some(cost) if cost <= report.bound => Status::Optimal,
            Some(_) => Status::Found,
            None if report.bound >= UNREACHABLE => Status::Unsolvable,
            None => Status::Unknown,
        };
        let PlayedGame { states, moves, costs, .. } = line.unwrap_or_default();
        Ok(Solution {
            level: self.position,
            title: self.title.clone(),
            status,
            reason: if status == Status::Unsolvable { self.reason()? } else { None },
            value: cost.and_then(|cost| self.value(cost)),
            bound: self.value(report.bound.min(cost.unwrap_or(UNREACHABLE))),
            moves,
            algorithm: report.algorithm,
            evaluator: self.engine.log().read().fastest,
            stopped_by: report.stopped_by.filter(|_| !status.is_proved()).or(cut_short),
            hints: searched.hint_names(),
            left_out,
            warnings: self.warnings(),
            part: None,
            stats,
            states,
            costs,
            game: Some(self.game.clone()),
            stop: self.stop.clone(),
        })
    }

    /// Those of loading the level, and of the work on it so far.
    pub fn warnings(&self) -> Vec<Error> {
        self.game.warnings.iter().chain(self.stop.stall()).cloned().collect()
    }

    /// The text of the first prune at work that has one and rules out the start.
    fn reason(&self) -> Result<Option<String>, Error> {
        let (game, stop) = (&self.game, self.stop.with_grace());
        let value = |expr| game.evaluate(expr, &self.start, &[], &stop);
        for (id, claim) in game.script.select(self.engine.hints()).prunes() {
            // The search may never have asked this prune, as where the game is already lost, so it may well fail here.
            if let Some(reason) = &game.script.hints[id.index()].reason
                && value(claim).is_ok_and(|holds| holds == Value::Bool(true))
            {
                return match value(reason) {
                    Err(Halt::Failed(error)) => Err(error),
                    text => Ok(text.ok().map(|text| game.value_text(&text))),
                };
            }
        }
        Ok(None)
    }

    /// Something to report from a large game of best score. A search tries every move at each step, and may not reach
    /// the end of its first game within the limits. Any fault in the script is left for the search to meet.
    pub(super) fn spare_game(&self) -> Option<PlayedGame> {
        let is_large = self.engine.traits().maximising && self.game.rows * self.game.columns > LARGE_BOARD;
        is_large.then(|| PlayedGame::of_first_moves(&self.game, &self.start, &self.stop).ok()?)?
    }

    /// The bare search, in costs and encoded states, with nothing replayed.
    pub fn search(&self, problem: &dyn Problem) -> Result<SearchReport, Error> {
        let relay = self.options.relay(self.position, &self.game);
        let report = search::solve(problem, &self.options.search_settings(&relay), &self.stop);
        report.map_err(|failure| explain(&self.engine, failure))
    }

    pub fn value(&self, cost: Cost) -> Option<i64> {
        value_of(&self.game, cost)
    }

    /// Replays a solution: with its notation, or else without, or else not at all. Also gives the limit that was in the way.
    pub(super) fn verify(
        &self,
        searched: &Self,
        states: &[State],
        cost: Cost,
    ) -> Result<(Option<PlayedGame>, Option<StopReason>), Error> {
        if states.first() != Some(&searched.start) {
            return Err(contradiction(&self.game, &self.start, "the solution begins somewhere else"));
        }
        // Where moves are so slow that the search itself took longer for each, the replay may too.
        let grace = GRACE.max(self.began.elapsed() / states.len() as u32);
        let (mut stop, mut cut_short) = (self.stop.clone(), None);
        for skips_notation in [false, true] {
            stop.skips_notation = skips_notation;
            let stop = &|| stop.with_at_least(grace);
            let line = PlayedGame::verified(&searched.game, states, cost, stop);
            match line.and_then(|line| if searched.real.is_some() { self.spelled_out(&line, stop) } else { Ok(line) }) {
                Ok(line) => return Ok((Some(line), cut_short)),
                Err(Halt::Stopped(reason)) => cut_short = Some(reason),
                Err(Halt::Failed(error)) => return Err(error),
            }
        }
        Ok((None, cut_short))
    }
}

/// A cost as the number of moves, cost or score that it stands for, unless it is infinite.
pub(super) fn value_of(game: &Game, cost: Cost) -> Option<i64> {
    (cost.abs() < UNBOUNDED.abs() / 2).then(|| cost_of(game, cost))
}

pub(super) fn explain(engine: &Engine, failure: SearchFailure) -> Error {
    match failure {
        SearchFailure::Failed(error) => error,
        SearchFailure::Cycle(states) => {
            let first = states.iter().position(|state| Some(state) == states.last()).unwrap_or(0);
            let cycle: Vec<State> = states[first..].iter().map(|words| engine.decode(words)).collect();
            endless(engine.game(), &cycle)
        }
    }
}
