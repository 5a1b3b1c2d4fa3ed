//! Stands in for the native back end in builds and on platforms that have none.

use super::program::{Program, RunEnd};
use crate::bits::Cpu;

pub(super) type EntryPoint = unsafe extern "C" fn(*mut u64) -> RunEnd;

pub(super) enum MachineCode {}

impl MachineCode {
    pub fn compile(_: &Program, _: Cpu) -> Option<Self> {
        None
    }

    pub fn entry(&self) -> EntryPoint {
        match *self {}
    }
}
