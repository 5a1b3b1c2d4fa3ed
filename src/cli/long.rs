//! The options of long proofs, and the results of `solve` that they and `merge` read.

use std::io::Read;
use std::path::{Path, PathBuf, absolute};

use clap::{Args, ValueHint};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::job::{Job, Levels, open_input};
use super::values;
use crate::diagnostic::{Error, ErrorKind};
use crate::ir::Objective;
use crate::level::{Level, decode};
use crate::solve::LongProof;
use crate::solve::puzzle::unreadable;

/// Far more than ten thousand parts take.
const LONGEST_FILE: u64 = 256 << 20;

#[derive(Args)]
#[command(next_help_heading = "Long proofs")]
pub(crate) struct LongArgs {
    /// Save the proof here now and then and when stopped, and go on from here if the file exists
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with_all = ["all", "any", "weight"])]
    pub checkpoint: Option<PathBuf>,
    /// Search only the Kth of N parts of the level; `gridply merge` joins their --json results
    #[arg(long, value_name = "K/N", value_parser = values::fraction, conflicts_with_all = ["all", "any", "weight", "brief"])]
    part: Option<(usize, usize)>,
    /// Seek only solutions better than the best in this earlier --json result
    #[arg(long, value_name = "RESULT", value_hint = ValueHint::FilePath, conflicts_with_all = ["all", "any"])]
    beat: Option<PathBuf>,
}

/// All that `--beat` needs of a result. The line of a level with an error has no moves.
#[derive(Deserialize)]
struct RivalResult {
    level: usize,
    value: Option<i64>,
    #[serde(default)]
    moves: Vec<String>,
}

/// What was asked for, with the results to beat.
#[derive(Default)]
pub(crate) struct LongRequest {
    proof: LongProof,
    file: String,
    /// Each with its line.
    rivals: Vec<(usize, RivalResult)>,
}

impl LongArgs {
    /// `None` for an ordinary search.
    pub fn open(&self, job: &Job, levels: &mut Levels, output: Option<&Path>) -> Result<Option<LongRequest>, Error> {
        let (Self { checkpoint, part, beat }, mut request) = (self, LongRequest::default());
        if (checkpoint.is_some() || part.is_some()) && levels.look_ahead(2) > 1 {
            let error = Error::new(ErrorKind::Usage, "`--checkpoint` and `--part` are for one level at a time");
            return Err(error.with_help("choose it with `--level`"));
        }
        if let Some((path, output)) = checkpoint.as_ref().zip(output)
            && absolute(path).ok() == absolute(output).ok()
        {
            return Err(Error::new(ErrorKind::Usage, format!("`{}` is named for two purposes", path.display())));
        }
        if let Some((name, input)) = beat.as_deref().map(open_input).transpose()? {
            (request.rivals, request.file) = (read_results(&name, input)?, name);
            if request.rivals.iter().all(|(_, rival)| rival.value.is_none()) {
                job.errors
                    .complain(format!("warning: {} holds no solution, so there is nothing to beat", request.file));
            }
        }
        request.proof = LongProof { checkpoint: checkpoint.clone(), part: *part, beat: None };
        Ok((checkpoint.is_some() || part.is_some() || beat.is_some()).then_some(request))
    }
}

impl LongRequest {
    /// With the best solution that the results have for `level`. A lone result is for a lone level, whatever its number.
    pub fn proof(&self, job: &Job, level: &Level) -> Result<LongProof, Error> {
        let Self { proof, file, rivals } = self;
        let is_lone = rivals.len() == 1 && !job.is_pack;
        let own = Vec::from_iter(rivals.iter().filter(|(_, rival)| is_lone || rival.level == level.position));
        if own.is_empty() && !rivals.is_empty() {
            return Err(Error::new(ErrorKind::Input, format!("there is no result for level {}", level.position))
                .in_file(file, None));
        }
        let sign = if job.puzzle.script.objective == Objective::BestScore { -1 } else { 1 };
        let solved =
            own.into_iter().filter_map(|(line, rival)| Some((sign * i128::from(rival.value?), line, &rival.moves)));
        let Some((_, line, moves)) = solved.min() else { return Ok(proof.clone()) };
        let moves = moves.join(" ");
        match job.puzzle.replay(level, &moves, &job.options) {
            Ok(replay) if !replay.solved => Err(replay.unsolved().in_file(file, Some(*line))),
            _ => Ok(LongProof { beat: Some(moves), ..proof.clone() }),
        }
    }
}

/// Each result in the output of `solve --json`, with its line.
pub(crate) fn read_results<T: DeserializeOwned>(name: &str, input: impl Read) -> Result<Vec<(usize, T)>, Error> {
    let mut bytes = Vec::new();
    input.take(LONGEST_FILE).read_to_end(&mut bytes).map_err(|error| unreadable(name, &error))?;
    let text = decode(name, &bytes)?;
    let (mut stream, mut results) = (serde_json::Deserializer::from_str(&text).into_iter(), Vec::new());
    let (mut line, mut counted) = (1, 0);
    loop {
        let begin = text.len() - text[stream.byte_offset()..].trim_start().len();
        line += text[std::mem::replace(&mut counted, begin)..begin].matches('\n').count();
        match stream.next() {
            None => return Ok(results),
            Some(Ok(result)) => results.push((line, result)),
            Some(Err(error)) => {
                // Column 0 stands for the line break before.
                let line = error.line() - usize::from(error.column() == 0 && error.line() > 1);
                return Err(misfit("a result of `gridply solve --json`", &error).in_file(name, Some(line)));
            }
        }
    }
}

/// The error for JSON that is not `what`, less its place.
pub(crate) fn misfit(what: &str, error: &serde_json::Error) -> Error {
    let cause = error.to_string();
    let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
    Error::new(ErrorKind::Input, format!("not {what}: {cause}"))
}
