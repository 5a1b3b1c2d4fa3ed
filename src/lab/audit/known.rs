//! Solutions that the user supplies.

use serde::Deserialize;

use crate::diagnostic::{Error, ErrorKind};
use crate::level::Level;
use crate::model::Halt;
use crate::solve::{PlayedGame, Replay, Session, cost_of, plural};

#[derive(Default)]
pub(crate) struct KnownSolutions {
    files: Vec<SolutionFile>,
}

struct SolutionFile {
    name: String,
    lines: Vec<KnownSolution>,
    /// All the lines as one solution, if they are plain moves.
    joined: Option<KnownSolution>,
}

struct KnownSolution {
    line: usize,
    /// Without one, it is tried on every level.
    level: Option<usize>,
    moves: String,
    has_solved: bool,
    /// Why it did not solve a level, for the one on which it got furthest, after how many moves.
    refusal: Option<(usize, String)>,
}

/// What matters of a line of `solve --json`. That of a level with an error has no moves.
#[derive(Deserialize)]
struct SolvedLevel {
    level: usize,
    value: Option<i64>,
    #[serde(default)]
    moves: Vec<String>,
    #[serde(default)]
    solutions: Vec<Vec<String>>,
}

impl KnownSolutions {
    /// Reads the output of `solve --json`, or else moves: one solution, or one on each line.
    pub fn read(&mut self, name: &str, text: &str) -> Result<(), Error> {
        let known = |line, level, moves| KnownSolution { line, level, moves, has_solved: false, refusal: None };
        let (mut lines, mut joined) = (Vec::new(), None);
        if text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"')) {
            let (mut rows, mut line, mut read) =
                (serde_json::Deserializer::from_str(text).into_iter::<SolvedLevel>(), 1, 0);
            while let Some(row) = rows.next() {
                let row = row.map_err(|error| {
                    let refusal = Error::new(ErrorKind::Input, "this is not what `solve --json` writes");
                    refusal.in_file(name, Some(error.line())).with_note(error.to_string())
                })?;
                line += text[std::mem::replace(&mut read, rows.byte_offset())..read].matches('\n').count();
                let solutions = row.value.map(|_| row.moves).into_iter().chain(row.solutions);
                lines.extend(solutions.map(|moves| known(line, Some(row.level), moves.join(" "))));
            }
        } else {
            let written = text.lines().zip(1..).filter(|(moves, _)| !moves.trim().is_empty());
            lines.extend(written.map(|(moves, line)| known(line, None, moves.into())));
            joined = (lines.len() > 1).then(|| known(1, None, text.into()));
        }
        if lines.is_empty() {
            return Err(Error::new(ErrorKind::Input, "the file holds no solution").in_file(name, None));
        }
        self.files.push(SolutionFile { name: name.into(), lines, joined });
        Ok(())
    }

    /// Those that solve a level, replayed.
    pub(super) fn of(&mut self, session: &Session, level: &Level) -> Result<Vec<PlayedGame>, Halt> {
        let (game, mut games) = (&session.game, Vec::new());
        let all = self.files.iter_mut().flat_map(|file| file.lines.iter_mut().chain(&mut file.joined));
        for known in all.filter(|known| known.level.is_none_or(|position| position == level.position)) {
            let replay = Replay::play(game, level, &known.moves, &session.stop)?;
            known.has_solved |= replay.solved;
            if replay.solved {
                let gains = replay.turns.iter().filter_map(|turn| Some(turn.result.as_ref()?.0));
                let (costs, total) = (gains.map(|gain| cost_of(game, gain)).collect(), cost_of(game, replay.value));
                games.push(PlayedGame {
                    states: replay.states().cloned().collect(),
                    moves: replay.moves,
                    costs,
                    total,
                });
            } else if known.refusal.as_ref().is_none_or(|(furthest, _)| replay.moves.len() > *furthest) {
                let (played, position) = (replay.moves.len(), level.position);
                let why = match replay.refusal {
                    Some(refusal) => format!("in level {position}, at move {}: {refusal}", played + 1),
                    None => format!("level {position} is not solved after its {}", plural(played, "move")),
                };
                known.refusal = Some((played, why));
            }
        }
        Ok(games)
    }

    /// An error for the first that was tried and has solved no level, or for a file of which none was tried.
    pub fn verify(&self) -> Result<(), Error> {
        for file in self.files.iter().filter(|file| !file.joined.as_ref().is_some_and(|joined| joined.has_solved)) {
            if file.lines.iter().all(|known| !known.has_solved && known.refusal.is_none()) {
                let error = Error::new(ErrorKind::Input, "none of these solutions is for a level that was audited");
                return Err(error.in_file(&file.name, None));
            }
            let Some(failed) = file.lines.iter().find(|known| !known.has_solved && known.refusal.is_some()) else {
                continue;
            };
            let is_one = file.lines.iter().all(|known| !known.has_solved);
            let both = [Some(failed), file.joined.as_ref().filter(|_| is_one)].into_iter().flatten();
            let furthest = both.filter_map(|known| known.refusal.clone()).max().unwrap_or_default();
            let error = Error::new(ErrorKind::Input, "these moves solve none of the levels that were audited");
            return Err(error.in_file(&file.name, Some(failed.line)).with_note(furthest.1));
        }
        Ok(())
    }
}
