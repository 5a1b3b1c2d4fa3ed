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
