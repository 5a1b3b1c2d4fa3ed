//! Every message, whole.

use super::{PRELUDE, refusal};
use crate::ir::compile;

/// Each line of `mistakes.txt` is added to the prelude, with `\n` for a line end.
#[test]
fn mistakes() {
    let scripts = include_str!("mistakes.txt").lines().map(|line| format!("{PRELUDE}{}\n", line.replace("\\n", "\n")));
    let whole = ["", "# nothing\n", "tile gem = \"1\"\n"].map(str::to_owned);
    let added = ["bound b = sizee", "goal true", "", "bound b ="]
        .map(|hint| compile("test.puzzle", PRELUDE, &[hint.to_owned()]).unwrap_err().to_string());
    let messages: Vec<String> = scripts.chain(whole).map(|script| refusal(&script)).chain(added).collect();
    insta::with_settings!({ prepend_module_to_snapshot => false, snapshot_path => ".", omit_expression => true }, {
        insta::assert_snapshot!(messages.join("\n\n"));
    });
}
