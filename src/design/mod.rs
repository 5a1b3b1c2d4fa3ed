//! A level designer's tools: what matters in a level, and new levels made to order.

pub(crate) mod analysis;
mod anatomy;
mod arrays;
pub(crate) mod generate;
mod pieces;
mod sketch;
#[cfg(test)]
mod tests;

pub use analysis::{AtLeast, LevelAnalysis};
pub use generate::{MadeLevel, MadePack, Order};
