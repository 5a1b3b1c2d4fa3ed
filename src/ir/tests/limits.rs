//! Each limit admits what is just within it, and names itself to what is not.

use super::{PRELUDE, compiled, refusal};

/// A script nested `depth` deep, in each way that there is.
fn nestings(depth: usize) -> Vec<String> {
    let wrap = |before: &str, core: &str, after: &str| before.repeat(depth) + core + &after.repeat(depth);
    let numbered = |line: fn(usize) -> String| (1..depth).map(line).collect::<String>();
    let expressions = [
        wrap("(", "1", ")"),
        wrap("1+", "1", ""),
        wrap("1^", "1", ""),
        wrap("-", "1", ""),
        wrap("not ", "true", ""),
        wrap("abs(", "1", ")"),
        wrap("if ", "true", " then true else true"),
        wrap("if true then 1 else ", "1", ""),
        format!("{}1{}", "sum(c in gem:".repeat(depth - 1), ")".repeat(depth - 1)),
        format!("{}1{}", "\"a{ ".repeat(depth.div_ceil(2)), "}\"".repeat(depth.div_ceil(2))),
    ];
    let mut scripts: Vec<String> = expressions.iter().map(|expr| format!("let x = {expr}")).collect();
    scripts.extend([
        format!("move m {}", wrap("{ settle ", "", " }").replacen("settle  }", "}", 1)),
        format!("move m {{ {} {{ win }} }}", wrap("if true {} else ", "", "")),
        format!("move m {{ {} win }}", numbered(|n| format!("choose c{n} in 1..1;")) + "choose c in box;"),
        format!("move m {{ rewrite up: {0} -> {0} }}", "_ ".repeat(depth - 1)),
        format!(
            "function f0() = 1\n{}let x = f{}()",
            numbered(|n| format!("function f{n}() = f{}()\n", n - 1)),
            depth - 1
        ),
    ]);
    scripts.iter().map(|script| format!("{PRELUDE}{script}\n")).collect()
}

#[test]
fn nesting_stops_at_a_hundred() {
    nestings(100).iter().for_each(|script| drop(compiled(script)));
    for script in [101, 5000].into_iter().flat_map(nestings) {
        let message = refusal(&script);
        assert!(message.contains("nested more than 100 deep") && message.len() < 2000, "{message:.300}\n{script:.300}");
    }
}

#[test]
fn a_mistake_deep_inside_does_not_multiply_the_work() {
    for (before, after) in [("f(", ")"), ("if(", ")"), ("not(", ",1)"), ("sum(x in y where ", ")"), ("a[", "]")] {
        let message = refusal(&format!("let x = {}?{}", before.repeat(95), after.repeat(95)));
        assert!(message.contains("found `?`"), "{message}");
    }
    for before in ["if (x) {", "while (x) {", "if x {} else {", "if x {} else if x {"] {
        let message = refusal(&format!("move m {{ {}?{} }}", before.repeat(95), "}".repeat(95)));
        assert!(message.contains("found `?`"), "{message}");
    }
}

#[test]
fn shorthands_do_not_copy_their_operands() {
    let script = compiled(&format!("{PRELUDE}let x = {}1{}", "last([".repeat(30), "])".repeat(30)));
    assert!(format!("{:?}{:?}", script.constants, script.functions).len() < 100_000);
}

#[test]
fn a_tree_of_calls_is_refused() {
    let doubling: String = (1..40).map(|n| format!("function f{n}() = f{0}() + f{0}()\n", n - 1)).collect();
    assert!(refusal(&format!("{PRELUDE}function f0() = 1\n{doubling}")).contains("limit of 1000000 operations"));
}

#[test]
fn a_script_has_at_most_a_mebibyte() {
    let padded = |length: usize| format!("{PRELUDE}{}", "#".repeat(length - PRELUDE.len()));
    compiled(&padded(1 << 20));
    assert_eq!(
        refusal(&padded((1 << 20) + 1)),
        "error: test.puzzle: the script is larger than 1 MiB, which is the limit"
    );
}

#[test]
fn a_tile_has_at_most_255_colours() {
    let script = |tiles: &str| format!("{tiles}\nmove m {{ win }}");
    assert_eq!(compiled(&script("tile t = \"1\"..\"255\"")).tiles[0].colours.len(), 255);
    for tiles in [
        "tile t = \"0\"..\"255\"",
        "tile t = \"1\"..\"2000000000\"",
        "tile t = \"1\"..\"255\" \"x\"",
        "tile t = \"1\"..\"255\"; tile u = \"x\"; tile both = t + u",
    ] {
        assert!(refusal(&script(tiles)).contains("more than 255 colours"), "{tiles}");
    }
    let many: String = (0..20).map(|n| format!("tile t{n} = \"{}\"..\"{}\"\n", n * 255, n * 255 + 254)).collect();
    assert!(refusal(&script(&many)).contains("more than 4096 glyphs"));
}

#[test]
fn a_long_line_is_trimmed_but_keeps_its_column() {
    let message = refusal(&format!("let x = [{0}oops{1}, {0}1]", "1, ".repeat(1000), "s".repeat(9000)));
    assert!(message.contains("test.puzzle:1:3010") && message.len() < 2000, "{message}");
}
