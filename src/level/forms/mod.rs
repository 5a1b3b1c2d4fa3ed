//! The ways to write a board besides a plain grid. Each is a file with one [`Form`].

pub(super) mod fogleman;
mod list;
mod literal;
mod numbered;
mod slc;
mod source;
mod table;
mod tatham;
mod vexed;
mod xsb;

pub(super) use source::FormInput;

use super::line::Line;

/// Turns a line that is in its form, and any that it takes from below, into the lines of a plain file.
type Form = fn(&mut FormInput) -> Option<Vec<Line>>;

/// In the order in which they are asked. Each knows whether a script has to call for it with `format`.
const FORMS: [Form; 8] =
    [fogleman::read, vexed::read, tatham::read, slc::read, list::read, numbered::read, table::read, xsb::read];

pub(super) fn read(source: &mut FormInput) -> Option<Vec<Line>> {
    FORMS.iter().find_map(|form| form(source))
}
