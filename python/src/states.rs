//! States, singly and in batches. Arrays leave as their bytes, so that building needs no NumPy.

use gridply::{GameState, Labels, MoveTable, Options, StateBatch};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use serde_json::json;

use crate::calls::{guarded, patiently, promptly};
use crate::options;

#[pyclass(frozen, eq, hash, module = "gridply._native")]
#[derive(PartialEq, Eq, Hash)]
pub struct State(pub GameState);

#[pyclass(frozen, module = "gridply._native")]
pub struct Batch(StateBatch);

#[pyclass(frozen, module = "gridply._native")]
pub struct Moves(MoveTable);

type Bytes = Vec<u8>;

fn bytes<T: Copy, const N: usize>(items: &[T], encode: impl Fn(T) -> [u8; N]) -> Bytes {
    items.iter().flat_map(|&item| encode(item)).collect()
}

fn truths(items: &[bool]) -> Bytes {
    bytes(items, |truth| [truth.into()])
}

#[pymethods]
impl State {
    fn board(&self) -> Vec<String> {
        self.0.board()
    }

    fn codes(&self) -> ([usize; 3], Bytes) {
        let (shape, codes) = self.0.codes();
        (shape, bytes(&codes, i16::to_ne_bytes))
    }

    fn solved(&self, py: Python<'_>) -> PyResult<bool> {
        promptly(py, |options| self.0.under(options).is_solved())
    }

    fn moves(&self, py: Python<'_>) -> PyResult<Vec<(String, i64, Self)>> {
        let moves = promptly(py, |options| self.0.under(options).moves())?;
        Ok(moves.into_iter().map(|legal| (legal.notation, legal.value, Self(legal.state))).collect())
    }

    fn play(&self, py: Python<'_>, moves: &str) -> PyResult<Self> {
        promptly(py, |options| self.0.under(options).play(moves).map(Self))
    }

    fn svg(&self, py: Python<'_>) -> PyResult<String> {
        patiently(py, Options::default(), |options| Ok(self.0.under(options).to_svg()))
    }

    fn solve(&self, py: Python<'_>, options: &str) -> PyResult<String> {
        patiently(py, options::read(options)?, |options| Ok(json!(self.0.solve(options)?).to_string()))
    }

    /// The states, their values, their moves, and the targets and optimality of those.
    fn label(&self, py: Python<'_>, options: &str) -> PyResult<(Batch, Bytes, Moves, Bytes, Bytes)> {
        patiently(py, options::read(options)?, |options| {
            let Labels { states, values, moves, target, optimal, .. } = self.0.label(options)?;
            let values = bytes(&values, |value| value.map_or(f64::NAN, |value| value as f64).to_ne_bytes());
            Ok((Batch(states), values, Moves(moves), bytes(&target, u32::to_ne_bytes), truths(&optimal)))
        })
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(py: Python<'_>, states: Vec<Bound<'_, State>>) -> PyResult<Self> {
        let states = Vec::from_iter(states.iter().map(|state| state.get().0.clone()));
        promptly(py, |options| StateBatch::new(&states, options).map(Self))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn get(&self, place: usize) -> PyResult<State> {
        self.0.get(place).map(State).ok_or_else(|| PyIndexError::new_err(place))
    }

    fn select(&self, places: Vec<usize>) -> PyResult<Self> {
        self.0.select(places).map(Self).ok_or_else(|| PyIndexError::new_err("past the end"))
    }

    fn distinct(&self) -> Self {
        Self(self.0.distinct())
    }

    fn solved(&self) -> Bytes {
        truths(&self.0.solved())
    }

    fn codes(&self, py: Python<'_>) -> PyResult<([usize; 3], Bytes)> {
        let (shape, codes) = py.detach(|| guarded(|| Ok(self.0.codes())))?;
        Ok((shape, bytes(&codes, i16::to_ne_bytes)))
    }

    fn expand(&self, py: Python<'_>, options: &str) -> PyResult<Moves> {
        patiently(py, options::read(options)?, |options| self.0.expand(options).map(Moves))
    }
}

#[pymethods]
impl Moves {
    /// The sources, the gains, and the states after.
    fn columns(&self) -> (Bytes, Bytes, Batch) {
        let MoveTable { source, gain, after, .. } = &self.0;
        (bytes(source, u32::to_ne_bytes), bytes(gain, i64::to_ne_bytes), Batch(after.clone()))
    }

    fn notations(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        patiently(py, Options::default(), |options| self.0.notations(options))
    }
}
