//! Which evaluator runs a script, and which optimisations it may use. None of this changes an answer.

use std::str::FromStr;

use crate::bits::Cpu;
use crate::diagnostic::{Error, ErrorKind};

macro_rules! named {
    ($(#[$meta:meta])* $what:literal $type:ident { $($(#[$doc:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$doc])* $variant,)*
        }

        impl $type {
            /// Every variant.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// Its name on the command line.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }

        impl FromStr for $type {
            type Err = Error;

            fn from_str(name: &str) -> Result<Self, Error> {
                Self::ALL.iter().copied().find(|known| known.name() == name).ok_or_else(|| {
                    Error::new(ErrorKind::Usage, format!("there is no {} called `{name}`", $what))
                        .with_help(format!("choose from {}", [$($name),*].join(", ")))
                })
            }
        }
    };
}

named! {
    /// What runs the rules during a search.
    #[derive(Default)]
    "evaluator" Evaluator {
        /// The interpreter, then native code once the search has run long enough to repay compiling it.
        #[default]
        Auto = "auto",
        /// The plain evaluator, cell by cell.
        Reference = "reference",
        /// The bitboard engine, without native code.
        Interpreter = "interpreter",
        /// Native code from the start, where the build, the processor and the board allow it.
        Native = "native",
    }
}

named! {
    /// An optimisation of the engine that can be switched off.
    "optimisation" Optimisation {
        /// Instructions beyond the first x86-64 ones, such as POPCNT and AVX2.
        Simd = "simd",
        /// Computing equal subexpressions once.
        Sharing = "sharing",
        /// Lifting what does not change out of loops.
        Hoisting = "hoisting",
        /// Writing out short loops, such as those over directions and colours.
        Unrolling = "unrolling",
        /// Computing both sides of a small condition in place of a branch.
        Speculation = "speculation",
        /// Working out, once a level, what depends only on a cell or a colour.
        Tables = "tables",
        /// Updating sums over cells by the cells that changed.
        IncrementalSums = "incremental-sums",
        /// Working on all the planes of a small layer in one word.
        Stacking = "stacking",
        /// Keeping a few pieces on a large board as cells in place of planes.
        Pieces = "pieces",
        /// Removing, falling and packing in one kernel.
        Gravity = "gravity",
        /// Leaving out groups that a move would refuse as too small.
        GroupFilter = "group-filter",
        /// Testing hints before a move's last fall, where the fall cannot change them.
        EarlyHints = "early-hints",
        /// Remembering what a function with a loop gives for a few small arguments.
        Memos = "memos",
        /// Working out a `min` or `max` over constant items for all of them at once.
        Lanes = "lanes",
        /// Falling by `pext`, where the processor's is fast.
        Pext = "pext",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Tuning {
    pub evaluator: Evaluator,
    pub disabled: Vec<Optimisation>,
}

impl Tuning {
    pub(super) fn allows(&self, optimisation: Optimisation) -> bool {
        !self.disabled.contains(&optimisation)
    }

    pub(super) fn cpu(&self) -> Cpu {
        let cpu = if self.allows(Optimisation::Simd) { Cpu::detect() } else { Cpu::PORTABLE };
        if self.allows(Optimisation::Pext) { cpu } else { cpu.without_pext() }
    }
}
