//! Proofs that outlive a process, or span many.

mod campaign;
mod checkpoint;
mod file;
mod parts;

use std::path::PathBuf;

pub(crate) use parts::{Merger, PartRecord};

use super::{Options, Puzzle, Solution};
use crate::diagnostic::{Error, ErrorKind};
use crate::level::Level;
use crate::search::{Algorithm, Replacement};
use campaign::Campaign;

/// With more, the split that each part repeats would be a long search in itself.
const MOST_PARTS: usize = 10_000;

/// How [`Puzzle::prove`] saves and divides its work. Start from the default, which does neither.
///
/// ```
/// use gridply::{LongProof, Options, Puzzle, Solution, Status};
///
/// let (puzzle, options) = (Puzzle::bundled("former")?, Options::default());
/// let (level, mut proof, mut parts) = (puzzle.levels().next().unwrap(), LongProof::default(), Vec::new());
/// for number in 1..=4 {
///     proof.part = Some((number, 4));
///     parts.push(puzzle.prove(level, &options, &proof)?);
/// }
/// assert_eq!(Solution::merge(parts[1..].to_vec())?.status, Status::Found);
/// let whole = Solution::merge(parts)?;
/// assert_eq!((whole.status, whole.value), (Status::Optimal, puzzle.solve(level, &options)?.value));
/// # Ok::<(), gridply::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LongProof {
    /// The proof is saved here from time to time and at a limit, and goes on from here if the file exists. A file that
    /// is damaged, or of another proof, is an error and is left alone.
    pub checkpoint: Option<PathBuf>,
    /// Search only the Kth of N parts, from 1. The result is never a proof until [`Solution::merge`] has them all.
    pub part: Option<(usize, usize)>,
    /// A solution, written as for [`Puzzle::replay`]. Only better ones are sought.
    pub beat: Option<String>,
}

impl Puzzle {
    /// As [`solve`](Self::solve), but with a checkpoint, in parts, or against a known solution.
    pub fn prove(&self, level: &Level, options: &Options, proof: &LongProof) -> Result<Solution, Error> {
        proof.check(options)?;
        let saved_script = proof.checkpoint.as_deref().and_then(file::script_in);
        if let Some(earlier) = saved_script.and_then(|text| self.as_released(&text)) {
            return earlier?.prove(level, options, proof);
        }
        let mut part = proof.part.map(|part| PartRecord::new(part, &self.script, level, options)).transpose()?;
        let mut solution = self.solve_by(level, options, |session| Campaign::run(&session, level, proof, &mut part))?;
        part.into_iter().for_each(|part| part.mark(&mut solution));
        Ok(solution)
    }
}

impl LongProof {
    fn check(&self, options: &Options) -> Result<(), Error> {
        let refuse = |message: String| Err(Error::new(ErrorKind::Usage, message));
        let (algorithm, is_saved) = (options.algorithm, self.checkpoint.is_some());
        let deepens = matches!(algorithm, Algorithm::Auto | Algorithm::Ida);
        let proves = deepens || matches!(algorithm, Algorithm::AStar | Algorithm::Bfs);
        match self.part {
            Some((number, count)) if !(1..=count).contains(&number) || count > MOST_PARTS => refuse(format!(
                "there is no part {number} of {count}: the first is 1, and there are at most {MOST_PARTS}"
            )),
            None if !is_saved => Ok(()),
            _ if options.any || options.weight != 1.0 => {
                refuse("parts and checkpoints are for proofs, and take no weight or first solution".into())
            }
            _ if !proves => {
                refuse(format!("parts and checkpoints are for proofs, which `{algorithm}` does not aim at"))
            }
            _ if is_saved && deepens && (!options.uses_table() || options.replacement != Replacement::Cheapest) => {
                refuse("a checkpoint is made from the table, which must be on, with the policy `cheapest`".into())
            }
            _ => Ok(()),
        }
    }
}
