//! Real trees against `docs/tree.schema.json`.

use serde_json::{Value, json};

use crate::harness::{gridply, piped, random_board};

/// Validates with the keywords that the schema uses. Stricter than the schema: a field must be described there.
fn validate(root: &Value, schema: &Value, value: &Value) -> Result<(), String> {
    for (keyword, rule) in schema.as_object().unwrap() {
        let list = rule.as_array().cloned().unwrap_or_else(|| vec![rule.clone()]);
        let holds = match keyword.as_str() {
            "$schema" | "$defs" | "title" | "description" => true,
            "$ref" => validate(root, root.pointer(&rule.as_str().unwrap()[1..]).unwrap(), value).map(|()| true)?,
            "const" | "enum" => list.contains(value),
            "type" => list.contains(&json!(type_name(value))),
            "minimum" => value.as_i64() >= rule.as_i64(),
            "minItems" => value.as_array().map(|items| items.len() as u64) >= rule.as_u64(),
            "required" => list.iter().all(|name| value.get(name.as_str().unwrap()).is_some()),
            "items" => value.as_array().into_iter().flatten().try_for_each(|item| validate(root, rule, item)).is_ok(),
            "properties" => {
                for (name, field) in value.as_object().into_iter().flatten() {
                    validate(root, rule.get(name).ok_or(format!("`{name}` is not described"))?, field)?;
                }
                true
            }
            _ => panic!("this validator does not know `{keyword}`"),
        };
        if !holds {
            return Err(format!("{keyword} {rule} does not hold of {value}"));
        }
    }
    Ok(())
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_i64() => "integer",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

pub fn check_tree(tree: &Value) -> Result<(), String> {
    let schema = serde_json::from_str(include_str!("../../docs/tree.schema.json")).unwrap();
    validate(&schema, &schema, tree)
}

#[test]
fn real_trees_follow_the_schema_and_damaged_ones_do_not() {
    let mut trees = piped(&["tree", "samegame", "-", "--node-limit", "500"], &random_board(1, 9, 9, 4)).exits(3).rows();
    for puzzle in ["gem-prince", "sokoban", "ennichi", "theseus"] {
        for view in ["all", "best"] {
            trees.extend(gridply(&["tree", puzzle, "--view", view, "--max-nodes", "40"]).exits(0).rows());
        }
    }
    trees.iter().for_each(|tree| check_tree(tree).unwrap());
    let statuses: std::collections::HashSet<_> =
        trees.iter().flat_map(|tree| tree["nodes"].as_array().unwrap()).map(|node| &node["status"]).collect();
    assert_eq!(statuses.len(), 5, "{statuses:?}");

    for (pointer, wrong) in [("/version", json!(2)), ("/nodes/0/status", json!("odd")), ("/edges/0/to", json!("1"))] {
        let mut damaged = trees[0].clone();
        *damaged.pointer_mut(pointer).unwrap() = wrong;
        assert!(check_tree(&damaged).is_err(), "{pointer}");
    }
}
