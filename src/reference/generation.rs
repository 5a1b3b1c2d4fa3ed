//! What a script's `generate` declarations say of a loaded level.

use super::{CellSet, Game};
use crate::model::{Halt, Stop};

impl Game {
    /// The cells that any `generate keep` names on this level's start.
    pub fn kept_cells(&self, stop: &Stop) -> Result<CellSet, Halt> {
        let mut kept = self.script.generation.kept.iter();
        kept.try_fold(self.set_of([]), |all, cells| Ok(all | self.evaluate(cells, &self.start, &[], stop)?.set()))
    }

    /// The first `generate require` that this level's start does not meet, as its condition is written.
    pub fn unmet_condition(&self, stop: &Stop) -> Result<Option<&str>, Halt> {
        for condition in &self.script.generation.conditions {
            if !self.evaluate(condition, &self.start, &[], stop)?.truth() {
                return Ok(Some(self.script_text(condition.span)));
            }
        }
        Ok(None)
    }
}
