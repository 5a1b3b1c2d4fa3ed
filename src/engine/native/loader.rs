//! Compiles a program for this processor and system, and keeps the code in memory.

use std::error::Error;
use std::sync::Mutex;

use cranelift_codegen::Context;
use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::EntryPoint;
use super::translation::{obstacle, translate};
use crate::bits::Cpu;
use crate::engine::program::Program;
use crate::model::threads::lock;

pub(in crate::engine) struct MachineCode {
    entry: EntryPoint,
    _memory: CodeMemory,
}

/// Frees a module's code, which the module alone would leak. The lock is only there to make it `Sync`.
struct CodeMemory(Mutex<Option<JITModule>>);

impl MachineCode {
    /// Fails with the reason, in words for the user. Code that is `in_order` does each operation where it stands.
    pub fn compile(program: &Program, cpu: Cpu, in_order: bool) -> Result<Self, String> {
        if let Some(reason) = obstacle(program) {
            return Err(reason.into());
        }
        let load = || {
            let target = target(cpu, in_order)?;
            let function = translate(program, target.default_call_conv(), cpu);
            Self::load(function, target)
        };
        load().map_err(|error| format!("native code could not be made: {error}"))
    }

    fn load(function: Function, target: OwnedTargetIsa) -> Result<Self, Box<dyn Error>> {
        let memory = CodeMemory(Mutex::default());
        let mut slot = lock(&memory.0);
        let module = slot.insert(JITModule::new(JITBuilder::with_isa(target, default_libcall_names())));
        let id = module.declare_anonymous_function(&function.signature)?;
        let defined = module.define_function(id, &mut Context::for_function(function));
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined?;
        module.finalize_definitions()?;
        // SAFETY: the function has this signature, in the target's own calling convention, which is that of C.
        let entry = unsafe { std::mem::transmute::<*const u8, EntryPoint>(module.get_finalized_function(id)) };
        drop(slot);
        Ok(Self { entry, _memory: memory })
    }

    /// Valid while `self` lives.
    pub fn entry(&self) -> EntryPoint {
        self.entry
    }
}

impl Drop for CodeMemory {
    fn drop(&mut self) {
        if let Some(module) = lock(&self.0).take() {
            // SAFETY: an entry point is called only while its `MachineCode` lives.
            unsafe { module.free_memory() };
        }
    }
}

fn target(cpu: Cpu, in_order: bool) -> Result<OwnedTargetIsa, Box<dyn Error>> {
    let mut flags = settings::builder();
    flags.set("opt_level", if in_order { "none" } else { "speed" })?;
    flags.set("enable_verifier", if cfg!(test) { "true" } else { "false" })?;
    flags.set("enable_probestack", "true")?;
    flags.set("probestack_strategy", "inline")?;
    // Nothing unwinds through the code: a kernel that panics aborts.
    flags.set("unwind_info", "false")?;
    // Cranelift asks for each of the processor's features by itself, and never uses `pext`.
    Ok(cranelift_native::builder_with_options(cpu != Cpu::PORTABLE)?.finish(settings::Flags::new(flags))?)
}
