//! Running the binary, and small puzzles whose answers can be worked out by hand.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// Two boards in the judge's format, worth 25 and 125.
pub const GEMS: &str = "3 3 4\n4 4 2\n4 3 4\n4 1 1\n4 5 3\n1 2 2 3 1\n1 1 3 3 2\n2 3 1 2 2\n2 2 1 3 3\n";

/// Walk to the flag. Steps up and down cost `climb`, and others `stride`.
pub const WALK: &str = r##"
param stride = 1
param climb = 1
layer floor
tile walker = "@"
fixed tile wall = "#"
fixed tile flag = "F" on floor
move step(d in orthogonal) {
    notation initial(d)
    shift walker, d
    cost if d == up or d == down then climb else stride
}
goal any(walker & flag)
minimize cost
"##;

pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.out.contains(text), "no `{text}` in:\n{}", self.out);
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(self.err.contains(text), "no `{text}` in:\n{}", self.err);
        self
    }

    pub fn rows(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }

    #[track_caller]
    pub fn row(&self) -> Value {
        let [row] = &self.rows()[..] else { panic!("not one line:\n{}", self.out) };
        row.clone()
    }

    /// One field of every row, as a JSON array.
    pub fn column(&self, field: &str) -> Value {
        self.rows().iter().map(|row| row[field].clone()).collect()
    }
}

pub fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gridply"));
    command.env("GRIDPLY_CACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/cache"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn finish(mut command: Command, input: &str) -> Run {
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The command may rightly stop reading early.
        scope.spawn(move || stdin.write_all(input.as_bytes()).ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

pub fn gridply(arguments: &[&str]) -> Run {
    piped(arguments, "")
}

pub fn piped(arguments: &[&str], input: &str) -> Run {
    finish(command(arguments), input)
}

/// A temporary folder in which commands run.
pub struct Folder(pub TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        Self(folder)
    }

    pub fn gridply(&self, arguments: &[&str]) -> Run {
        self.piped(arguments, "")
    }

    pub fn piped(&self, arguments: &[&str], input: &str) -> Run {
        let mut command = command(arguments);
        command.current_dir(self.0.path());
        finish(command, input)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

/// A board of random digits from 1 to `colours`.
pub fn random_board(seed: u64, rows: usize, columns: usize, colours: u8) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut row = || (0..columns).map(|_| char::from(b'0' + random.u8(1..=colours))).chain(['\n']).collect::<String>();
    (0..rows).map(|_| row()).collect()
}
