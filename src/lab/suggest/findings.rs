//! What a search for hints hands back.

use serde::Serialize;

use crate::lab::Verdict;
use crate::model::StopReason;

/// A hint that the script lacks, that passed its audit and that saves work. It is not proved. It serialises to a line
/// of `gridply suggest --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Suggestion {
    /// The hint's name.
    pub hint: String,
    /// `bound`, `prune`, `symmetry` or `commute`.
    pub kind: &'static str,
    /// The lines to append to the script: the hint, after whatever it needs.
    pub text: String,
    /// What the hint takes to be true of the puzzle, in a sentence.
    pub claim: String,
    /// How many times more work a proof takes if this hint is left out of those suggested.
    pub saving: f64,
    /// Some search without the hint was cut off, so the saving is greater still.
    pub at_least: bool,
    pub(crate) measured: Saving,
    pub(crate) audit: AuditReach,
}

/// All that [`Lab::suggest`](crate::Lab::suggest) found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Suggestions {
    /// The greatest saving first. Their texts can be appended to the script together, in any order.
    pub passed: Vec<Suggestion>,
    /// The text of each tempting hint that is false, with the verdict that holds its counterexample. Those that stood
    /// up longest come first.
    pub refuted: Vec<(String, Verdict)>,
    /// The limit that cut some of the work short.
    pub stopped_by: Option<StopReason>,
    /// Of all that passed, against the script as it is.
    pub(crate) together: Option<Saving>,
    /// The last line of each hint that was neither refuted nor suggested, and why.
    pub(crate) set_aside: Vec<(String, String)>,
    /// What limits the worth of the findings.
    pub(crate) notes: Vec<String>,
    pub(crate) tried: usize,
}

/// The work of proofs with some hints and without them, summed over the levels that were proved with them.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Saving {
    pub algorithm: &'static str,
    /// `expanded` or `generated`.
    pub counter: &'static str,
    pub without: u64,
    pub with: u64,
    pub levels: usize,
    /// They are not those given, which were too hard.
    pub made_levels: bool,
    #[serde(skip)]
    pub at_least: bool,
}

impl Saving {
    pub fn factor(&self) -> f64 {
        self.without.max(1) as f64 / self.with.max(1) as f64
    }
}

/// How far the audit of a hint went. Only levels on which it could have failed count.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct AuditReach {
    pub states: u64,
    pub levels: usize,
    /// Those of them of which every state was tested.
    pub exhausted_levels: usize,
    pub given_levels: usize,
    /// Searches with all the suggested hints were tested too.
    pub together: bool,
}
