//! Any tree that is accepted can be written in every format, and its JSON reads back as the same JSON.

#![no_main]

use gridply::{Tree, TreeFormat};

fn written(tree: &Tree, format: TreeFormat) -> Vec<u8> {
    let mut out = Vec::new();
    tree.write(format, &mut out).unwrap();
    out
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for tree in Tree::read("fuzz.json", data) {
        match tree {
            Ok(tree) => {
                TreeFormat::ALL.iter().for_each(|&format| assert!(!written(&tree, format).is_empty()));
                let json = written(&tree, TreeFormat::Json);
                let again = Tree::read("again.json", &json[..]).next().unwrap().unwrap();
                assert_eq!(written(&again, TreeFormat::Json), json);
            }
            Err(error) => assert!(error.to_string().contains("fuzz.json"), "{error}"),
        }
    }
});
