//! Going on after a mistake, without reporting what merely follows from it.
//!
//! The units are a declaration, a statement, and the head of a branch or a loop. A name whose declaration failed stays
//! declared, as broken, and a unit that uses it is dropped in silence.

use super::Checker;
use super::names::Meaning;
use crate::diagnostic::Error;
use crate::syntax::tree::{Claim, Declaration, DeclarationKind, Word};
use crate::syntax::{Checked, MAX_MISTAKES, Mistake};

#[derive(Default)]
pub(super) struct Damage {
    pub errors: Vec<Error>,
    /// How many units have been dropped, in silence or not.
    pub dropped: usize,
    /// Some glyph may be missing, so neither a glyph's use nor a picture can be judged.
    pub glyphs: bool,
    /// It is declared twice, or has been found wanting once already.
    pub objective: bool,
}

impl<'a> Checker<'a> {
    /// Checks one unit, and keeps its mistake.
    pub(super) fn attempt<T>(&mut self, check: impl FnOnce(&mut Self) -> Checked<T>) -> Option<T> {
        let result = if self.damage.errors.len() < MAX_MISTAKES { check(self) } else { Err(Mistake::follow_on()) };
        result.map_err(|mistake| self.report(*mistake)).ok()
    }

    pub(super) fn report(&mut self, mistake: Mistake) {
        self.damage.dropped += 1;
        if self.damage.errors.len() < MAX_MISTAKES {
            self.damage.errors.extend(super::place(self.script, mistake));
        }
    }

    /// Checks a unit that declares a local.
    pub(super) fn attempt_local<T>(
        &mut self,
        name: &'a Word,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Option<T> {
        let result = self.attempt(check);
        if result.is_none() {
            self.give_meaning(&name.text, name.span, Meaning::Broken);
        }
        result
    }

    /// Checks a declaration. If any part of it is dropped, what it declares is broken.
    pub(super) fn attempt_declaration(
        &mut self,
        declaration: &'a Declaration,
        check: impl FnOnce(&mut Self) -> Checked<()>,
    ) {
        use DeclarationKind::{Abstraction, Empty, Format, Function, Glyph, Move, Outside, Tile};
        let dropped = self.damage.dropped;
        self.attempt(check);
        if self.damage.dropped == dropped {
            return;
        }
        let kind = &declaration.kind;
        self.damage.glyphs |= matches!(kind, Tile { .. } | Empty { .. } | Glyph { .. } | Outside(_) | Format(_));
        match kind {
            Function(function) => drop(self.functions.insert(&function.name.text, None)),
            Abstraction(abstraction) => drop(self.functions.insert(&abstraction.simplify.name.text, None)),
            Move(rule) => drop(self.moves.insert(&rule.name.text, None)),
            DeclarationKind::Hint { claim: Claim::Shortcut { rules, .. }, .. } => {
                self.moves.extend(rules.iter().map(|rule| (rule.name.text.as_str(), None)));
            }
            _ => self.globals.extend(kind.value_name().map(|name| (name.text.as_str(), Meaning::Broken))),
        }
    }

    /// One line mends every use of what the objective does not count, so only the first is reported.
    pub(super) fn against_objective(&mut self, mistake: Box<Mistake>) -> Box<Mistake> {
        if std::mem::replace(&mut self.damage.objective, true) { Mistake::follow_on() } else { mistake }
    }
}
