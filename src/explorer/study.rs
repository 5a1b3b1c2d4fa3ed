//! One level under study: what requests and the background threads share.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use super::graph::{Graph, NodeId};
use super::wire::{self, Cursor, Glance, News, Problem, Step};
use super::{REQUEST_TIME, STACK_BYTES, limited, lock, rules};
use crate::diagnostic::{Error, ErrorKind};
use crate::level::Level;
use crate::model::{Halt, Interrupt};
use crate::solve::{Options, Puzzle, Session};

/// The positions whose moves are kept valued.
const MOST_WANTED: usize = 200;
/// The solver rests when no page has asked for news for this long.
const PATIENCE: Duration = Duration::from_secs(10);
const NAP: Duration = Duration::from_millis(15);

pub(super) struct Study {
    pub session: Session,
    pub level: wire::Level,
    /// Ends all background work.
    pub closed: Interrupt,
    pub desk: Mutex<Desk>,
}

pub(super) struct Desk {
    pub graph: Graph,
    /// The positions last visited, the latest first.
    pub wanted: VecDeque<NodeId>,
    /// The searches that have failed to settle a node.
    pub tries: HashMap<NodeId, usize>,
    /// The nodes from which the graph holds a whole optimal line.
    pub lined: HashSet<NodeId>,
    pub growth: Option<Growth>,
    /// Stops the long search that is running, for one that is wanted more.
    pub running: Interrupt,
    pub glance: Glance,
    pub fault: Option<Error>,
    pub is_busy: bool,
    last_asked: Instant,
}

/// A breadth-first expansion under way.
pub(super) struct Growth {
    pub waiting: VecDeque<NodeId>,
    pub seen: HashSet<NodeId>,
    pub most: usize,
}

impl Growth {
    fn new(from: NodeId, most: usize) -> Self {
        Self { waiting: [from].into(), seen: [from].into(), most }
    }
}

impl Desk {
    pub fn want(&mut self, id: NodeId) {
        self.wanted.retain(|&other| other != id);
        self.wanted.push_front(id);
        self.wanted.truncate(MOST_WANTED);
    }

    /// Leaves room for the positions that the user goes to.
    pub fn want_later(&mut self, id: NodeId) {
        if self.wanted.len() < MOST_WANTED && !self.wanted.contains(&id) {
            self.wanted.push_back(id);
        }
    }
}

impl Study {
    /// It is to grow to about `nodes` states unasked.
    pub fn open(puzzle: &Puzzle, level: &Level, options: &Options, nodes: usize) -> Result<Self, Error> {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        let session = Session::open(puzzle, level, &Options { time_limit: Some(REQUEST_TIME), ..options.clone() });
        let mut session = session.map_err(too_slow)?;
        session.options.time_limit = options.time_limit;
        let desk = Desk {
            graph: Graph::new(&session).map_err(too_slow)?,
            wanted: [NodeId::START].into(),
            tries: HashMap::new(),
            lined: HashSet::new(),
            growth: Some(Growth::new(NodeId::START, nodes)),
            running: Interrupt::new(),
            glance: Glance::default(),
            fault: None,
            is_busy: true,
            last_asked: Instant::now(),
        };
        let level = rules::level(&session.game, launch() + OPENED.fetch_add(1, Ordering::Relaxed));
        Ok(Self { session, level, closed: Interrupt::new(), desk: Mutex::new(desk) })
    }

    /// Sets the solver and the survey going, until the study is closed.
    pub fn start(self: &Arc<Self>) {
        for work in [Self::work_on, Self::survey] {
            let study = self.clone();
            if let Err(error) = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || work(&study)) {
                lock(&self.desk).fault = Some(Error::new(ErrorKind::Io, format!("cannot start the solver: {error}")));
            }
        }
    }

    fn work_on(&self) {
        while !self.closed.is_triggered() {
            let is_watched = lock(&self.desk).last_asked.elapsed() < PATIENCE;
            // Even between steps, so that a waiting request gets the desk.
            std::thread::sleep(if is_watched && self.step(&Interrupt::new()) { NAP / 15 } else { NAP });
        }
    }

    pub fn close(&self) {
        self.closed.trigger();
        lock(&self.desk).running.trigger();
    }

    /// The session for one request, or for one step on the graph.
    pub fn brief(&self) -> Session {
        limited(&self.session, REQUEST_TIME, &self.closed)
    }

    /// Expands a path as far as it is legal, and has the moves at its end valued first.
    pub fn visit(&self, path: &[String]) -> Result<NodeId, Error> {
        let (session, mut desk) = (self.brief(), lock(&self.desk));
        let end = desk.graph.follow(&session, path).map_err(too_slow)?.pop().unwrap_or(NodeId::START);
        if desk.wanted.front() != Some(&end) {
            desk.running.trigger();
        }
        desk.want(end);
        desk.is_busy = true;
        Ok(end)
    }

    pub fn grow(&self, path: &[String], nodes: usize) -> Result<(), Error> {
        let from = self.visit(path)?;
        let mut desk = lock(&self.desk);
        desk.growth = Some(Growth::new(from, nodes));
        desk.running.trigger();
        Ok(())
    }

    /// The steps of a path's last move; none if the path is not legal.
    pub fn steps(&self, path: &[String]) -> Result<Vec<Step>, Error> {
        let (session, Some((name, before))) = (self.brief(), path.split_last()) else { return Ok(Vec::new()) };
        let mut desk = lock(&self.desk);
        let line = desk.graph.follow(&session, before).map_err(too_slow)?;
        let Some(&from) = line.get(before.len()) else { return Ok(Vec::new()) };
        let state = desk.graph.state(&session, from);
        drop(desk);
        rules::steps(&session.game, &state, name, &session.stop).map_err(too_slow)
    }

    pub fn news(&self, cursor: Cursor) -> News {
        let mut desk = lock(&self.desk);
        desk.last_asked = Instant::now();
        News {
            study: self.level.study,
            changes: desk.graph.changes(&self.session, cursor),
            glance: desk.glance.clone(),
            busy: desk.is_busy || !desk.glance.finished,
            growing: desk.growth.is_some(),
            problem: desk.fault.as_ref().map(|fault| Problem::new(fault, self.session.puzzle.file())),
        }
    }
}

/// A number to count on from, so that a page that outlives one server takes nothing from the next for its own.
pub(super) fn launch() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_micros() as u64)
}

pub(super) fn too_slow(halt: Halt) -> Error {
    match halt {
        Halt::Failed(error) => error,
        Halt::Stopped(_) => {
            let message = format!("the rules take over {} seconds here, too long to explore", REQUEST_TIME.as_secs());
            Error::new(ErrorKind::Stopped, message)
        }
    }
}
