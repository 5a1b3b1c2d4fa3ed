//! The interpreter's checked mode, which builds with debug assertions use: every address is tested before it is used.

use std::ops::Range;

/// The addresses of some words.
pub(in crate::engine) fn region(words: &[u64]) -> Range<usize> {
    let range = words.as_ptr_range();
    range.start.addr()..range.end.addr()
}

/// The memory that one run of a program may touch.
pub(in crate::engine) struct Fence<'a> {
    /// The frame, the nodes, and the word for a profile's marks.
    pub writable: [Range<usize>; 3],
    /// In order of address.
    pub tables: &'a [Range<usize>],
}

impl Fence<'_> {
    /// Panics unless these words lie within one region that allows the access.
    pub fn check(&self, first: *const u64, words: usize, writes: bool) {
        let (start, end) = (first.addr(), first.addr().saturating_add(words * 8));
        let table = self.tables.get(self.tables.partition_point(|table| table.end <= start)).filter(|_| !writes);
        let is_inside = self.writable.iter().chain(table).any(|region| region.start <= start && end <= region.end);
        assert!(is_inside && first.is_aligned(), "a program strays to {first:p}");
    }
}

#[cfg(all(test, debug_assertions))]
mod tests {
    use super::{Fence, region};
    use crate::bits::Cpu;
    use crate::engine::Tuning;
    use crate::engine::interpreter::Interpreter;
    use crate::engine::program::{Builder, Known, RunEnd};

    /// Copies an entry of a table of two into a slot of a frame of two.
    fn copy(entry: usize, slot: usize) -> [u64; 2] {
        let code = Builder::new(2, &Tuning::default());
        code.store(code.frame(), slot, code.read(code.table(vec![7, 8]), entry, Known::ANY));
        code.exit(RunEnd::Done);
        let (program, mut frame) = (code.finish(0), [0; 2]);
        let interpreter = Interpreter::new(&program, Cpu::PORTABLE);
        let fence = Fence { writable: [region(&frame), 0..0, 0..0], tables: &program.tables };
        // SAFETY: the fence stops any access that is out of bounds.
        unsafe { interpreter.run(&mut interpreter.registers(), frame.as_mut_ptr(), &fence) };
        frame
    }

    #[test]
    fn stops_only_what_is_out_of_bounds() {
        assert_eq!(copy(1, 1), [0, 8]);
        assert!(std::panic::catch_unwind(|| copy(2, 1)).is_err());
        assert!(std::panic::catch_unwind(|| copy(1, 2)).is_err());
    }
}
