//! Stands in for the native back end in builds and on platforms that have none.

use super::program::{Exit, Program};
use crate::bits::Cpu;

pub(super) type Entry = unsafe extern "C" fn(*mut u64) -> Exit;

pub(super) enum Native {}

impl Native {
    pub fn compile(_: &Program, _: Cpu) -> Option<Self> {
        None
    }

    pub fn entry(&self) -> Entry {
        match *self {}
    }
}
