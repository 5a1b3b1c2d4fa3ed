//! One state of a level, to play from.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::{Options, Puzzle, Replay, Session, Solution, cost_of, end_cost};
use crate::diagnostic::{Error, ErrorKind};
use crate::level::Level;
use crate::model::Halt;
use crate::reference::{Game, GameStatus, State};

/// A state of a level: all that the rest of the game depends on. Playing a move gives a new one.
///
/// Two are equal if they are the same state of the same level of one [`Puzzle`], however they were reached. Each call
/// that runs the script has the time limit and the interrupt of the options that the game was started with.
///
/// ```
/// use gridply::{Options, Puzzle};
///
/// let (puzzle, options) = (Puzzle::bundled("sokoban")?, Options::default());
/// let level = puzzle.read_levels("row.xsb", "######\n#@ $.#\n######\n".as_bytes()).next().unwrap()?;
/// let start = puzzle.start(&level, &options)?;
/// assert_eq!(start.play("r l")?, start);
///
/// let next = start.play("r")?;
/// assert_eq!(next.board()[1], "# @$.#");
/// assert_eq!(next.moves()?.iter().map(|legal| &legal.notation).collect::<Vec<_>>(), ["l", "R"]);
/// assert_eq!(next.solve(&options)?.moves, ["R"]);
/// assert!(next.play("R")?.is_solved()? && next.play("u").is_err());
/// # Ok::<(), gridply::Error>(())
/// ```
#[derive(Clone)]
pub struct GameState {
    loaded: Arc<LoadedLevel>,
    options: Arc<Options>,
    state: State,
}

/// What all the states of a game share.
struct LoadedLevel {
    puzzle: Puzzle,
    level: Level,
    set: Vec<(String, String)>,
    game: Arc<Game>,
    /// With no hints. Only batches need the engine.
    session: OnceLock<Session>,
}

/// A move that can be played from a [`GameState`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LegalMove {
    /// How the script writes it.
    pub notation: String,
    /// What it adds to the number of moves, the cost or the score, with the end bonus if it ends the game.
    pub value: i64,
    /// Where it leads.
    pub state: GameState,
}

impl Puzzle {
    /// The state in which a level starts.
    pub fn start(&self, level: &Level, options: &Options) -> Result<GameState, Error> {
        let game = self.load(level, options, &options.stop())?;
        let state = game.start.clone();
        let (puzzle, level, set) = (self.clone(), level.clone(), options.set.clone());
        let loaded = Arc::new(LoadedLevel { puzzle, level, set, game, session: OnceLock::new() });
        Ok(GameState { loaded, options: Arc::new(options.clone()), state })
    }
}

impl GameState {
    /// The legal moves, in the script's order. There are none once the game is over.
    pub fn moves(&self) -> Result<Vec<LegalMove>, Error> {
        let (game, stop) = (&*self.loaded.game, self.options.stop());
        let mut moves = Vec::new();
        if game.status(&self.state, &stop)? == GameStatus::Open {
            for played in game.moves(&self.state, &stop)? {
                let end = if game.script.bonus.is_some() { end_cost(game, &played.state, &stop)? } else { None };
                let (notation, value) = (game.notation(&played), played.gain + cost_of(game, end.unwrap_or(0)));
                moves.push(LegalMove { notation, value, state: self.with(played.state) });
            }
        }
        Ok(moves)
    }

    /// The state after a move, or after several. One that is not legal is an error, which says why.
    pub fn play(&self, moves: &str) -> Result<Self, Error> {
        let LoadedLevel { level, game, .. } = &*self.loaded;
        let replay = Replay::play_from(game, &self.state, level, moves, &self.options.stop())?;
        match &replay.refusal {
            Some(refusal) => Err(Error::new(ErrorKind::Input, refusal)),
            None => Ok(self.with(replay.states().last().unwrap_or(&self.state).clone())),
        }
    }

    /// The rows of the board, in the script's glyphs.
    pub fn board(&self) -> Vec<String> {
        self.loaded.game.board_rows(&self.state)
    }

    /// The board's layers, rows and columns; and a code for each cell of each layer. That is the place of its tile among
    /// [`Puzzle::glyphs`], so 0 for none, or -1 off the board.
    pub fn codes(&self) -> ([usize; 3], Vec<i16>) {
        let (game, mut codes) = (&self.loaded.game, Vec::new());
        game.write_codes(&self.state, &mut codes);
        ([self.state.layers.len(), game.rows, game.columns], codes)
    }

    /// Whether a game that reaches this state is over, and counts as a solution.
    pub fn is_solved(&self) -> Result<bool, Error> {
        Ok(end_cost(&self.loaded.game, &self.state, &self.options.stop())?.is_some())
    }

    /// As [`Puzzle::solve`], for the rest of the game. The script's parameters stay as they were at the start.
    pub fn solve(&self, options: &Options) -> Result<Solution, Error> {
        let LoadedLevel { puzzle, level, set, .. } = &*self.loaded;
        let options = Options { set: set.clone(), ..options.clone() };
        puzzle.solve_by(level, &options, |session| session.at(&self.state).solve())
    }

    /// The same state, with the time limit and the interrupt of other options.
    #[must_use]
    pub fn under(&self, options: &Options) -> Self {
        Self { options: Arc::new(options.clone()), ..self.clone() }
    }

    /// The level with no hints, under these limits. Its engine is the same each time, and so is the meaning of its words.
    pub(super) fn session(&self, options: &Options) -> Result<Session, Halt> {
        let LoadedLevel { puzzle, level, set, session, .. } = &*self.loaded;
        let options = Options { set: set.clone(), ..options.clone() };
        let fresh = session.get().cloned().map_or_else(|| Session::open(puzzle, level, &options), Ok)?;
        let session = session.get_or_init(|| fresh.keeping(|_| false));
        Ok(Session { stop: options.stop(), options, ..session.clone() })
    }

    pub(super) fn is_of_same_level(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.loaded.game, &other.loaded.game);
        Arc::ptr_eq(ours, theirs)
            || Arc::ptr_eq(&ours.script, &theirs.script)
                && (ours.columns, &ours.board, &ours.constants, &ours.start)
                    == (theirs.columns, &theirs.board, &theirs.constants, &theirs.start)
    }

    pub(crate) fn parts(&self) -> (&Game, &State) {
        (&self.loaded.game, &self.state)
    }

    pub(super) fn with(&self, state: State) -> Self {
        Self { loaded: self.loaded.clone(), options: self.options.clone(), state }
    }
}

impl PartialEq for GameState {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state && self.is_of_same_level(other)
    }
}

impl Eq for GameState {}

impl Hash for GameState {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}

impl fmt::Debug for GameState {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("GameState").field("board", &self.board()).finish_non_exhaustive()
    }
}
