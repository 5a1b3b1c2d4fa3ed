//! A level that a page has open: what requests and the background threads share.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use web_time::{Instant, SystemTime};

use super::labelled_graph::LabelledGraph;
use super::wire::{self, Cursor, ErrorInfo, Figures, News, StepInfo};
use super::{REQUEST_TIME, describe, limited, lock};
use crate::diagnostic::{Error, ErrorKind};
use crate::level::Level;
use crate::model::{Halt, Interrupt, Stop, StopReason};
use crate::solve::{Options, Puzzle, Session};
use crate::space::StateId;

/// The positions whose moves are kept valued.
const MOST_WANTED: usize = 200;

pub(crate) struct OpenLevel {
    pub session: Session,
    pub(super) level: wire::LevelInfo,
    pub(super) written: Level,
    /// Ends all background work.
    pub closed: Interrupt,
    /// No piece of work goes on past this.
    pub(super) deadline: Stop,
    pub(super) shared: Mutex<LevelWork>,
}

pub(super) struct LevelWork {
    pub graph: LabelledGraph,
    /// The positions last visited, the latest first.
    pub wanted: VecDeque<StateId>,
    /// The searches that have failed to settle a node.
    pub tries: HashMap<StateId, usize>,
    /// The nodes from which the graph holds a whole optimal line.
    pub lined: HashSet<StateId>,
    pub growth: Option<PendingGrowth>,
    /// Stops the long search that is running, for one that is wanted more.
    pub running: Interrupt,
    pub figures: Figures,
    pub fault: Option<Error>,
    pub is_busy: bool,
    pub last_asked: Instant,
}

/// A breadth-first expansion under way.
pub(super) struct PendingGrowth {
    pub waiting: VecDeque<StateId>,
    pub seen: HashSet<StateId>,
    pub most: usize,
}

impl PendingGrowth {
    fn new(from: StateId, most: usize) -> Self {
        Self { waiting: [from].into(), seen: [from].into(), most }
    }
}

impl LevelWork {
    pub fn want(&mut self, id: StateId) {
        self.wanted.retain(|&other| other != id);
        self.wanted.push_front(id);
        self.wanted.truncate(MOST_WANTED);
    }

    /// Leaves room for the positions that the user goes to.
    pub fn want_later(&mut self, id: StateId) {
        if self.wanted.len() < MOST_WANTED && !self.wanted.contains(&id) {
            self.wanted.push_back(id);
        }
    }
}

impl OpenLevel {
    /// It is to grow to about `nodes` states unasked.
    pub fn open(puzzle: &Puzzle, level: &Level, options: &Options, nodes: usize) -> Result<Self, Error> {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        let session = Session::open(puzzle, level, &Options { time_limit: Some(REQUEST_TIME), ..options.clone() });
        let mut session = session.map_err(explained)?;
        session.options.time_limit = options.time_limit;
        let shared = LevelWork {
            graph: LabelledGraph::new(&session).map_err(explained)?,
            wanted: [StateId::START].into(),
            tries: HashMap::new(),
            lined: HashSet::new(),
            growth: Some(PendingGrowth::new(StateId::START, nodes)),
            running: Interrupt::new(),
            figures: Figures::default(),
            fault: None,
            is_busy: true,
            last_asked: Instant::now(),
        };
        let written = level.clone();
        let level = describe::level(&session.game, launch() + OPENED.fetch_add(1, Ordering::Relaxed), &session.stop)
            .map_err(explained)?;
        Ok(Self {
            session,
            level,
            written,
            closed: Interrupt::new(),
            deadline: Stop::default(),
            shared: Mutex::new(shared),
        })
    }

    /// Shows an error on the page, unless one is there already.
    pub fn report(&self, error: Error) {
        lock(&self.shared).fault.get_or_insert(error);
    }

    pub fn close(&self) {
        self.closed.trigger();
        lock(&self.shared).running.trigger();
    }

    /// The session for one request, or for one step on the graph.
    pub fn brief(&self) -> Session {
        limited(&self.session, self.at_most(REQUEST_TIME), &self.closed)
    }

    pub(super) fn at_most(&self, time: Duration) -> Duration {
        self.deadline.remaining().map_or(time, |left| left.min(time))
    }

    /// Expands a path as far as it is legal, and has the moves at its end valued first.
    pub fn visit(&self, path: &[String]) -> Result<StateId, Error> {
        let (session, mut shared) = (self.brief(), lock(&self.shared));
        let end = shared.graph.follow(&session, path).map_err(explained)?.pop().unwrap_or(StateId::START);
        if shared.wanted.front() != Some(&end) {
            shared.running.trigger();
        }
        shared.want(end);
        shared.is_busy = true;
        Ok(end)
    }

    pub fn grow(&self, path: &[String], nodes: usize) -> Result<(), Error> {
        let from = self.visit(path)?;
        let mut shared = lock(&self.shared);
        shared.growth = Some(PendingGrowth::new(from, nodes));
        shared.running.trigger();
        Ok(())
    }

    /// The steps of a path's last move; none if the path is not legal.
    pub(super) fn steps(&self, path: &[String]) -> Result<Vec<StepInfo>, Error> {
        let (session, Some((name, before))) = (self.brief(), path.split_last()) else { return Ok(Vec::new()) };
        let mut shared = lock(&self.shared);
        let line = shared.graph.follow(&session, before).map_err(explained)?;
        let Some(&from) = line.get(before.len()) else { return Ok(Vec::new()) };
        let state = session.state(&shared.graph.states, from);
        drop(shared);
        describe::steps(&session.game, &state, name, &session.stop).map_err(explained)
    }

    pub(super) fn news(&self, cursor: Cursor) -> News {
        let mut shared = lock(&self.shared);
        shared.last_asked = Instant::now();
        News {
            study: self.level.study,
            changes: shared.graph.changes(&limited(&self.session, REQUEST_TIME, &self.closed), cursor),
            glance: shared.figures.clone(),
            busy: shared.is_busy || !shared.figures.finished,
            growing: shared.growth.is_some(),
            problem: shared.fault.as_ref().map(|fault| ErrorInfo::new(fault, self.session.puzzle.file())),
        }
    }
}

/// A number to count on from, so that a page that outlives one server takes nothing from the next for its own.
pub(super) fn launch() -> u64 {
    SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_micros() as u64)
}

pub(super) fn explained(halt: Halt) -> Error {
    match halt {
        Halt::Failed(error) => error,
        Halt::Stopped(StopReason::Memory) => {
            Error::new(ErrorKind::Stopped, "the explorer holds all the states that it can")
                .with_help("save the script or start again; a larger `--memory` may also help")
        }
        Halt::Stopped(_) => {
            let seconds = REQUEST_TIME.as_secs();
            let message =
                format!("the rules take too long to explore here: over {seconds} seconds, or an export's time limit");
            Error::new(ErrorKind::Stopped, message)
        }
    }
}
