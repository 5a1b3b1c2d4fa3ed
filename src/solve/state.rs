//! One state of a level, to play from.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Options, Puzzle, Replay, Solution, cost_of, end_cost};
use crate::diagnostic::{Error, ErrorKind};
use crate::level::Level;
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
    state: State,
}

/// What all the states of a game share.
struct LoadedLevel {
    puzzle: Puzzle,
    level: Level,
    options: Options,
    game: Arc<Game>,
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
        let loaded = LoadedLevel { puzzle: self.clone(), level: level.clone(), options: options.clone(), game };
        Ok(GameState { loaded: Arc::new(loaded), state })
    }
}

impl GameState {
    /// The legal moves, in the script's order. There are none once the game is over.
    pub fn moves(&self) -> Result<Vec<LegalMove>, Error> {
        let (game, stop) = (&*self.loaded.game, self.loaded.options.stop());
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
        let LoadedLevel { level, options, game, .. } = &*self.loaded;
        let replay = Replay::play_from(game, &self.state, level, moves, &options.stop())?;
        match &replay.refusal {
            Some(refusal) => Err(Error::new(ErrorKind::Input, refusal)),
            None => Ok(self.with(replay.states().last().unwrap_or(&self.state).clone())),
        }
    }

    /// The rows of the board, in the script's glyphs.
    pub fn board(&self) -> Vec<String> {
        self.loaded.game.board_rows(&self.state)
    }

    /// Whether a game that reaches this state is over, and counts as a solution.
    pub fn is_solved(&self) -> Result<bool, Error> {
        Ok(end_cost(&self.loaded.game, &self.state, &self.loaded.options.stop())?.is_some())
    }

    /// As [`Puzzle::solve`], for the rest of the game. The script's parameters stay as they were at the start.
    pub fn solve(&self, options: &Options) -> Result<Solution, Error> {
        let LoadedLevel { puzzle, level, options: at_start, .. } = &*self.loaded;
        let options = Options { set: at_start.set.clone(), ..options.clone() };
        puzzle.solve_by(level, &options, |session| session.at(&self.state).solve())
    }

    pub(crate) fn parts(&self) -> (&Game, &State) {
        (&self.loaded.game, &self.state)
    }

    fn with(&self, state: State) -> Self {
        Self { loaded: self.loaded.clone(), state }
    }
}

impl PartialEq for GameState {
    fn eq(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.loaded.game, &other.loaded.game);
        let is_same_level = || {
            Arc::ptr_eq(&ours.script, &theirs.script)
                && (ours.columns, &ours.board, &ours.constants, &ours.start)
                    == (theirs.columns, &theirs.board, &theirs.constants, &theirs.start)
        };
        self.state == other.state && (Arc::ptr_eq(ours, theirs) || is_same_level())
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
