//! Making a CRD with a whole PodSpec, against only loading and repairing the spec.

use anyhow::Result;

use super::{Bench, measure};

pub fn run(bench: &mut Bench) -> Result<()> {
    let work = tempfile::tempdir()?;
    let schema = work.path().join("schema.json");
    std::fs::write(&schema, r#"{"type": "object", "properties": {"pod": {"$ref": "io.k8s.api.core.v1.PodSpec"}}}"#)?;
    let mut making = bench.kubemend();
    making.arg("crd").arg(schema).args(["--api-version", "example.com/v1", "--kind", "Worker"]);
    let mut loading = bench.kubemend();
    loading.args(["generate", "--definition", "PodSpec"]);
    let [loading, making] = measure::medians(9, [&loading, &making])?;
    println!("loading: {loading}\nmaking the CRD: {making}");
    bench.at_most("CPU time of a CRD with a PodSpec over loading", making.cpu / loading.cpu, 5.0);
    Ok(())
}
