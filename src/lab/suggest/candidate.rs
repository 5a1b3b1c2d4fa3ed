//! A hint that is under consideration, and what is known of it.

use std::collections::BTreeMap;

use crate::ir::HintKind;
use crate::lab::Verdict;

pub(super) struct CandidateHint {
    pub name: String,
    pub kind: HintKind,
    /// The hint, after whatever it needs.
    pub text: String,
    pub claim: String,
    /// It may be slow or may fail, so it is audited apart from the others.
    pub has_tables: bool,
    /// Nobody would be surprised that it is false.
    pub is_long_shot: bool,
    /// A level counts for it only with this many columns and rows. On fewer, it claims something weaker.
    pub least_size: (usize, usize),
    /// Why it is not to be suggested, even if no audit refutes it.
    pub doubt: Option<String>,
    pub refutation: Option<Verdict>,
    /// By specimen on which it passed: the states tested, and whether those were all.
    pub passes: BTreeMap<usize, (u64, bool)>,
}

impl CandidateHint {
    pub fn new(kind: HintKind, name: String, needs: &str, body: &str, claim: String) -> Self {
        Self {
            text: format!("{needs}{} {name} = {body}", kind.keyword()),
            name,
            kind,
            claim,
            has_tables: false,
            is_long_shot: false,
            least_size: (0, 0),
            doubt: None,
            refutation: None,
            passes: BTreeMap::new(),
        }
    }

    /// Nothing speaks against it so far.
    pub fn stands(&self) -> bool {
        self.refutation.is_none() && self.doubt.is_none()
    }

    pub fn has_passed(&self) -> bool {
        self.stands() && !self.passes.is_empty()
    }

    /// The hint itself, without what it needs.
    pub fn line(&self) -> &str {
        let start = self.text.rfind(&format!("{} {} = ", self.kind.keyword(), self.name));
        &self.text[start.unwrap_or(0)..]
    }
}
