//! Stands in for the loader in builds and on processors that have no native code.

use super::EntryPoint;
use crate::bits::Cpu;
use crate::engine::program::Program;

pub(in crate::engine) enum MachineCode {}

impl MachineCode {
    pub fn compile(_: &Program, _: Cpu, _: bool) -> Result<Self, String> {
        Err(match cfg!(feature = "native") {
            true => "native code needs an x86-64 or 64-bit Arm processor".into(),
            false => "this build lacks the `native` feature".into(),
        })
    }

    pub fn entry(&self) -> EntryPoint {
        match *self {}
    }
}
