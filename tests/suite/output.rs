use crate::harness::{Folder, GEMS, command};

#[test]
fn a_file_is_replaced_whole_or_not_at_all() {
    let folder = Folder::with(&[("out.txt", "old"), ("gems.txt", GEMS), ("bad.txt", "11\n1?\n")]);
    let solve =
        |extra: &[&str]| folder.gridply(&[&["solve", "gem-prince", "--brief", "-o", "out.txt"], extra].concat());
    solve(&["gems.txt", "--level", "1-3"]).exits(2);
    solve(&["bad.txt"]).exits(2);
    solve(&["out.txt"]).exits(2).complains("is an input");
    assert_eq!(folder.read("out.txt"), "old");
    assert_eq!(solve(&["gems.txt"]).exits(0).out, "");
    assert_eq!(folder.read("out.txt"), "25\n125\n");
    assert_eq!(std::fs::read_dir(folder.0.path()).unwrap().count(), 3);
    folder.gridply(&["show", "former", "-o", "missing/out.txt"]).exits(2).complains("missing/out.txt");
}

#[test]
fn a_closed_pipe_is_quiet() {
    for arguments in [&["solve", "gem-prince"][..], &["list"], &["show", "former"], &["completions", "bash"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = command(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]), "{arguments:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let mut solve = command(&["solve", "gem-prince"]);
    solve.stdout(std::fs::File::options().write(true).open("/dev/full").unwrap());
    crate::harness::finish(solve, "").exits(2).complains("cannot write to standard output");
}

#[test]
fn no_control_character_of_a_users_text_reaches_the_terminal() {
    for control in ['\u{202e}', '\u{2067}', '\u{200f}', '\u{61c}', '\u{2028}', '\u{9b}', '\u{7f}'] {
        let glyph = if control.is_control() || control.is_whitespace() { 'o' } else { control };
        let script = format!(
            "puzzle \"a{control}b\"\ntile gem = \"{glyph}\"\ngoal none(gem)\nanswer \"a{control}b\"\nprune all = true\n\
            move take(c in gem) {{ notation \"a{control}{{c}}\"; require row(c) == 1 else \"a{control}b\"; remove c }}\n\
            move never {{ require false }} # {control}\nlevel \"a{control}b\" expect moves 3\n|{glyph}{glyph}\n"
        );
        let folder = Folder::with(&[("a.puzzle", &script), ("b.puzzle", &format!("{script}goal {control}"))]);
        let replay = format!("replay a.puzzle --trace --moves a{control}r1c1,{control}");
        let lines = ["solve", "solve --all", "solve --brief", "solve --json", "tree", "tree --format text", "count"];
        let lines = lines.into_iter().chain(["tree --format dot", "check", "check --json", "compare"]);
        let lines = lines.map(|line| format!("{line} a.puzzle --without all"));
        for line in lines.chain(["audit a.puzzle".into(), "solve b.puzzle".into(), replay]) {
            let run = folder.gridply(&line.split(' ').collect::<Vec<_>>());
            assert_eq!(run.code == 2, line.contains("b.puzzle"), "{line}: {}", run.err);
            assert!(!run.out.contains(control) && !run.err.contains(control), "{line}: {:?} {:?}", run.out, run.err);
        }
        let row = folder.gridply(&["solve", "a.puzzle", "--json"]).row();
        assert_eq!(row["title"], format!("a{control}b"));
    }
}
