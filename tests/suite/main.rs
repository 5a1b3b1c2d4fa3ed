//! Tests through the binary and the public API. They are one program, since linking is slow.

mod check;
mod compatibility;
mod count;
mod explore;
mod faults;
mod harness;
mod lab_audit;
mod lab_compare;
mod lab_rust;
mod lab_search_view;
mod lab_suggest;
mod library;
mod limits;
mod long_proofs;
mod node_counts;
mod ordinary_files;
mod output;
mod packs;
mod profile;
mod replay;
mod rule_errors;
mod schema;
mod scripts;
mod solve;
mod tree_formats;
mod tree_values;
