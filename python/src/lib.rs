//! `gridply._native`: the library's public API, as Python can call it. The package beside this gives it its shape.

mod calls;
mod jobs;
mod options;
mod puzzle;
mod states;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::puzzle::{Level, LevelReader, Puzzle};
    #[pymodule_export]
    use crate::states::{Batch, Moves, State};

    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<u8> {
        py.detach(|| crate::calls::guarded(|| Ok(gridply::run_command(arguments))))
    }
}
