//! Level readers. They are given a plain [`Format`] and know nothing of the language.
//!
//! Reading is a pipeline, and no stage imports from a later one. `text` turns bytes into lines. `line` says what each
//! is by itself, and `forms` rewrites those that are no plain grid's. `window`, `header`, `sheet` and `squares` find
//! the blocks of rows, and `reader` makes a level of each, with its `notes`, `trailing` lines and `doubts`.

mod alphabet;
mod board;
mod doubts;
mod format;
mod forms;
mod grid;
mod header;
mod line;
mod notes;
mod prose;
mod reader;
mod sheet;
mod squares;
#[cfg(test)]
mod tests;
mod text;
mod trailing;
mod window;
mod words;
mod write;

pub use board::Level;
pub(crate) use board::{MAX_SIDE, Picture, Setting, SettingValue};
pub(crate) use format::{Dialect, Format, GlyphId, SettingName};
pub(crate) use grid::picture;
pub(crate) use reader::{BadLevel, Reader};
pub(crate) use text::decode;
pub(crate) use words::{expand_run_lengths, is_one_letter, letters};
