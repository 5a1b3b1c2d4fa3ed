//! What a designer asks of a level. Each figure stands by itself and starts no thread, so the explorer can show them as
//! they come.

mod census;
mod idle;
mod mistake;
mod needed;
mod optimal;
mod unused;

use serde::Serialize;

pub(crate) use census::Census;
pub(crate) use idle::idle_pieces;
pub(crate) use needed::needed_moves;
pub(crate) use optimal::OptimalLines;

use crate::diagnostic::Error;
use crate::level::Level;
use crate::model::{Halt, StopReason};
use crate::reference::Cell;
use crate::solve::{Options, Puzzle, Session, Solution, Status};
use unused::Footprint;

/// Measures of a level, as `gridply analyse --json` prints them. They do not say how hard people find it.
///
/// A figure is `None` if a limit left it unknown. Cells are written as `r2c5`. A level with no solution has empty lists.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LevelAnalysis {
    /// The search for the optimum. Its `stopped_by` is also set if a limit left any figure unknown.
    #[serde(flatten)]
    pub solution: Solution,
    /// The number of optimal solutions, in decimal digits.
    pub count: Option<String>,
    /// The states that can be reached. Play ends at a goal.
    pub states: Option<u64>,
    /// Those of them from which there is no solution.
    pub lost: Option<u64>,
    /// `lost` as a share of `states`, from 0 to 1.
    pub lost_share: Option<f64>,
    /// The moves that every solution holds, optimal or not.
    pub needed: Option<Vec<String>>,
    /// The moves that every optimal solution holds.
    pub needed_by_optimal: Option<Vec<String>>,
    /// The first cell of each piece without which the optimum is the same. Walls round the edge are no pieces.
    pub idle: Option<Vec<String>>,
    /// The cells, other than walls, that no tile stands on or passes in any solution.
    pub unused: Option<Vec<String>>,
    /// The same for the optimal solutions.
    pub unused_by_optimal: Option<Vec<String>>,
    /// The fewest moves that leave no solution, of which the last is the mistake. Empty if no move can do that.
    pub mistake: Option<Vec<String>>,
    /// What was proved, even of the figures that are unknown.
    pub at_least: AtLeast,
    /// All the cells of the idle pieces.
    #[serde(skip)]
    pub(crate) idle_cells: Vec<Cell>,
}

/// Lower bounds on the figures of a [`LevelAnalysis`] that have these names. Where one is known, it is the same.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct AtLeast {
    /// Optimal solutions, in decimal digits.
    pub count: String,
    /// States that can be reached.
    pub states: u64,
    /// States from which there is no solution.
    pub lost: u64,
    /// Moves that every solution holds.
    pub needed: Vec<String>,
    /// Idle pieces.
    pub idle: Vec<String>,
}

/// What is proved of a list, which is all of it unless a limit stopped the work.
pub(crate) struct SoFar<T> {
    pub found: Vec<T>,
    pub stopped_by: Option<StopReason>,
}

impl Puzzle {
    /// Measures a level. The figures share [`Options::time_limit`]. At most [`Options::node_limit`] states are counted,
    /// by default two million.
    ///
    /// ```
    /// use gridply::{Options, Puzzle};
    ///
    /// let puzzle = Puzzle::bundled("rush-hour")?;
    /// let level = puzzle.read_levels("jam.txt", "AAB.\n..B.\n....\nCC..\n".as_bytes()).next().unwrap()?;
    /// let analysis = puzzle.analyse(&level, &Options::default())?;
    /// assert_eq!((analysis.solution.value, analysis.lost), (Some(2), Some(0)));
    /// assert_eq!(analysis.idle.unwrap(), ["r4c1"]);
    /// # Ok::<(), gridply::Error>(())
    /// ```
    pub fn analyse(&self, level: &Level, options: &Options) -> Result<LevelAnalysis, Error> {
        let options = Options { any: false, weight: 1.0, ..options.clone() };
        match Session::open(self, level, &options) {
            Ok(session) => analyse(&session, level),
            Err(Halt::Stopped(reason)) => Ok(LevelAnalysis::blank(Solution::unstarted(level, &options, reason))),
            Err(Halt::Failed(error)) => Err(error),
        }
    }
}

fn analyse(session: &Session, level: &Level) -> Result<LevelAnalysis, Error> {
    let all = session.with_share(0.6).solve_all(0)?;
    let mut analysis = LevelAnalysis::blank(all.solution);
    if analysis.solution.status.is_proved() {
        analysis.count = all.count_exact.then(|| all.count.clone());
        analysis.at_least.count = all.count;
    }
    let Some(census) = analysis.known(Census::take(&session.with_share(0.3)))? else { return Ok(analysis) };
    let (states, lost) = census.totals();
    (analysis.at_least.states, analysis.at_least.lost) = (states, lost);
    if analysis.is_whole(census.stopped_by) {
        (analysis.states, analysis.lost) = (Some(states), Some(lost));
        analysis.lost_share = Some(lost as f64 / states as f64);
    }
    match analysis.solution.status {
        Status::Unsolvable => analysis.have_no_solution(),
        Status::Unknown => {}
        Status::Optimal | Status::Found => analysis.study_solutions(session, level, &census)?,
    }
    Ok(analysis)
}

impl LevelAnalysis {
    fn blank(solution: Solution) -> Self {
        Self {
            solution,
            count: None,
            states: None,
            lost: None,
            lost_share: None,
            needed: None,
            needed_by_optimal: None,
            idle: None,
            unused: None,
            unused_by_optimal: None,
            mistake: None,
            at_least: AtLeast { count: "0".into(), ..AtLeast::default() },
            idle_cells: Vec::new(),
        }
    }

    /// Takes note of a limit, and says whether there was none.
    fn is_whole(&mut self, stopped_by: Option<StopReason>) -> bool {
        let is_interrupt = stopped_by == Some(StopReason::Interrupt);
        self.solution.stopped_by = if is_interrupt { stopped_by } else { self.solution.stopped_by.or(stopped_by) };
        stopped_by.is_none()
    }

    fn known<T>(&mut self, figure: Result<T, Halt>) -> Result<Option<T>, Error> {
        match figure {
            Ok(figure) => return Ok(Some(figure)),
            Err(Halt::Stopped(reason)) => self.is_whole(Some(reason)),
            Err(Halt::Failed(error)) => return Err(error),
        };
        Ok(None)
    }

    fn have_no_solution(&mut self) {
        let Self { needed, needed_by_optimal, idle, unused, unused_by_optimal, mistake, .. } = self;
        for list in [needed, needed_by_optimal, idle, unused, unused_by_optimal, mistake] {
            *list = Some(Vec::new());
        }
    }

    fn study_solutions(&mut self, session: &Session, level: &Level, census: &Census) -> Result<(), Error> {
        let (game, mut footprint) = (&*session.game, Footprint::new(session, level)?);
        let mut candidates = self.solution.moves.clone();
        if let (Status::Optimal, Some(value)) = (self.solution.status, self.solution.value) {
            let part = session.with_share(0.3);
            let lines = OptimalLines::walk(&part, value, |state, _, best| {
                footprint.add_moves(&part, state, |next| best.iter().any(|best| best.state == *next))
            });
            if let Some(lines) = self.known(lines)? {
                candidates = lines.needed(candidates);
                (self.needed_by_optimal, self.unused_by_optimal) =
                    (Some(candidates.clone()), Some(footprint.unused(game)));
            }
            let idle = idle_pieces(&session.with_share(0.5), level, value)?;
            self.at_least.idle = idle.found.iter().map(|cells| game.cell_name(cells[0])).collect();
            self.at_least.idle.dedup();
            self.idle = self.is_whole(idle.stopped_by).then(|| self.at_least.idle.clone());
            self.idle_cells = idle.found.concat();
        }
        self.mistake = self.known(census.first_mistake(&session.with_share(0.3)))?;
        let needed = needed_moves(&session.with_share(0.5), Some(census), candidates)?;
        self.needed = self.is_whole(needed.stopped_by).then(|| needed.found.clone());
        self.at_least.needed = needed.found;
        self.unused = self.known(footprint.add_solutions(session, census))?.map(|()| footprint.unused(game));
        Ok(())
    }
}
