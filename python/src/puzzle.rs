//! Puzzles and their levels.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;

use crate::calls::{guarded, patiently};
use crate::options::{self, from_json};
use crate::states::State;

#[pyclass(frozen, module = "gridply._native")]
pub struct Puzzle(gridply::Puzzle);

#[pyclass(frozen, module = "gridply._native")]
pub struct Level(gridply::Level);

type Levels = Box<dyn Iterator<Item = Result<gridply::Level, gridply::Error>> + Send>;

#[pyclass(frozen, module = "gridply._native")]
pub struct LevelReader(Mutex<Levels>);

fn unwrapped(levels: &[Bound<'_, Level>]) -> Vec<gridply::Level> {
    levels.iter().map(|level| level.get().0.clone()).collect()
}

#[pymethods]
impl Puzzle {
    #[staticmethod]
    fn compile(py: Python<'_>, name: &str, text: &str) -> PyResult<Self> {
        py.detach(|| guarded(|| gridply::Puzzle::compile(name, text).map(Self)))
    }

    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| guarded(|| gridply::Puzzle::open(path).map(Self)))
    }

    #[staticmethod]
    fn bundled(name: &str) -> PyResult<Self> {
        guarded(|| gridply::Puzzle::bundled(name).map(Self))
    }

    #[staticmethod]
    fn bundled_names() -> Vec<&'static str> {
        gridply::Puzzle::bundled_names().collect()
    }

    fn with_hint(&self, hint: &str) -> PyResult<Self> {
        guarded(|| self.0.with_hint(hint).map(Self))
    }

    fn title(&self) -> &str {
        self.0.title()
    }

    fn script(&self) -> &str {
        self.0.script_text()
    }

    fn maximizes(&self) -> bool {
        self.0.maximizes()
    }

    fn glyphs(&self) -> Vec<&str> {
        self.0.glyphs().collect()
    }

    fn levels(&self) -> Vec<Level> {
        self.0.levels().cloned().map(Level).collect()
    }

    fn read_file(&self, path: PathBuf) -> PyResult<LevelReader> {
        Ok(self.read(
            &path.display().to_string(),
            File::open(&path)
                .map_err(|error| std::io::Error::new(error.kind(), format!("{}: {error}", path.display())))?,
        ))
    }

    fn read_text(&self, text: String) -> LevelReader {
        self.read("<text>", Cursor::new(text))
    }

    fn level_of_glyphs(&self, glyphs: Vec<Vec<String>>) -> PyResult<Level> {
        guarded(|| self.0.level_of_glyphs(&glyphs).map(Level))
    }

    fn level_of_codes(&self, shape: [usize; 3], codes: Vec<i16>) -> PyResult<Level> {
        guarded(|| self.0.level_of_codes(shape, &codes).map(Level))
    }

    fn level_text(&self, level: &Level) -> PyResult<String> {
        guarded(|| self.0.level_text(&level.0))
    }

    fn random_levels(
        &self,
        py: Python<'_>,
        models: Vec<Bound<'_, Level>>,
        count: usize,
        size: Option<(usize, usize)>,
        options: &str,
    ) -> PyResult<Vec<Level>> {
        let models = unwrapped(&models);
        patiently(py, options::read(options)?, |options| {
            self.0.random_levels(&models, size, options).take(count).map(|level| level.map(Level)).collect()
        })
    }

    fn start(&self, py: Python<'_>, level: &Level, options: &str) -> PyResult<State> {
        patiently(py, options::read(options)?, |options| self.0.start(&level.0, options).map(State))
    }

    fn run(&self, py: Python<'_>, job: &str, levels: Vec<Bound<'_, Level>>, options: &str) -> PyResult<String> {
        let (job, levels) = (from_json::<crate::jobs::Job>(job)?, unwrapped(&levels));
        patiently(py, options::read(options)?, |options| Ok(job.run(&self.0, &levels, options)?.to_string()))
    }
}

impl Puzzle {
    fn read(&self, name: &str, input: impl Read + Send + 'static) -> LevelReader {
        LevelReader(Mutex::new(Box::new(self.0.read_levels(name, input))))
    }
}

#[pymethods]
impl Level {
    fn position(&self) -> usize {
        self.0.position()
    }

    fn title(&self) -> Option<&str> {
        self.0.title()
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings().iter().map(ToString::to_string).collect()
    }
}

#[pymethods]
impl LevelReader {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<Level>> {
        let next = || self.0.lock().unwrap_or_else(PoisonError::into_inner).next();
        Ok(py.detach(|| guarded(|| next().transpose()))?.map(Level))
    }
}
