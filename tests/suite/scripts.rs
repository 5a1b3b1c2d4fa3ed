//! Every script that ships, whether bundled or in the manual.

use std::fs;
use std::path::{Path, PathBuf};

use crate::harness::{Folder, gridply};

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
    paths.sort();
    paths
}

#[test]
fn every_script_in_the_folder_is_listed_and_shown() {
    let (listed, paths) = (gridply(&["list", "--json"]).exits(0).rows(), files("puzzles", "puzzle"));
    assert_eq!(listed.len(), paths.len());
    for path in paths {
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert!(listed.iter().any(|row| row["name"] == name && row["about"] != ""), "{name}");
        assert_eq!(gridply(&["show", name]).exits(0).out, fs::read_to_string(&path).unwrap());
    }
}

#[test]
fn every_bundled_script_passes_check_without_warnings() {
    for name in gridply::Puzzle::bundled_names() {
        assert_eq!(gridply(&["check", name]).exits(0).says(" passed").err, "", "{name}");
    }
}

#[test]
fn every_script_in_the_manual_passes_check() {
    let mut checked = 0;
    for page in [files("docs", "md"), files(".", "md")].concat() {
        let text = fs::read_to_string(&page).unwrap();
        for fenced in text.split("\n```puzzle\n").skip(1) {
            let script = &fenced[..=fenced.find("\n```").unwrap()];
            let run = Folder::with(&[("example.puzzle", script)]).gridply(&["check", "example.puzzle"]);
            assert_eq!(run.code, 0, "{}:\n{script}\n{}{}", page.display(), run.out, run.err);
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
fn help_has_examples_and_shells_complete() {
    gridply(&["--help"]).exits(0).says("Examples:").says("Exit status:");
    gridply(&["solve", "--help"]).exits(0).says("Examples:");
    for shell in ["bash", "zsh", "fish"] {
        gridply(&["completions", shell]).exits(0).says("time-limit");
    }
}
