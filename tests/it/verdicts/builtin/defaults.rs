//! Replays what real servers filled in. `cargo xtask conformance defaults --record` writes it.

use std::collections::BTreeMap;
use std::fs;

use kubemend::validate::Validator;
use kubemend::{Repairs, Sources};
use serde_json::Value;

use super::{Originals, stored};
use crate::support::fixture;

#[test]
fn objects_are_defaulted_as_on_each_server() {
    let record = fs::read_to_string(fixture("builtin/defaults.tsv")).unwrap();
    let mut originals = Originals::of("builtin/objects");
    for version in ["1.29", "1.34", "1.35", "1.36"] {
        let validator = Validator::new(&Sources::default().kubernetes(version), &Repairs::default()).unwrap();
        let rows = record.lines().map(|line| line.split('\t').collect::<Vec<_>>());
        let rows: Vec<_> = rows.filter(|row| row[0].contains(version)).collect();
        assert!(rows.len() > 100);
        for row in rows {
            let object = originals.patched(row[1], row[2]);
            let defaulted = validator.defaulted(object.to_string().as_bytes()).unwrap().remove(0);
            let ours = stored::changes(&object, &serde_json::from_str(&defaulted).unwrap());
            let theirs: BTreeMap<String, Value> = serde_json::from_str(row[3]).unwrap();
            let differences = stored::changes(&serde_json::json!(ours), &serde_json::json!(theirs));
            assert!(differences.is_empty(), "{version}, {} with {}: {differences:?}", row[1], row[2]);
        }
    }
}
