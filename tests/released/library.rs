//! Each public item of the library, at its released type. A change that would break a caller stops this compiling.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use kubemend::diff::{self, Change, Effect, Format, Options, Report};
use kubemend::emit::{self, Bundle, Flavor};
use kubemend::patch::{self, FenceQuantities, Note, NoteKind, Patched, Patcher};
use kubemend::validate::{Finding, Object, Related, Severity, Validator};
use kubemend::{Catalog, Error, Quantity, Repairs, Sources};
use schemars::transform::Transform;

type Result<T> = std::result::Result<T, Error>;

macro_rules! implement {
    ($($type:ty),+ => $bounds:tt) => { $(implement!(@one $type, $bounds);)+ };
    (@one $type:ty, [$($bounds:tt)+]) => {{
        fn holds<T: $($bounds)+>() {}
        holds::<$type>();
    }};
}

#[test]
fn sources_and_repairs() -> Result<()> {
    implement!(Sources, Repairs, Catalog, Quantity, Patcher, Options => [Debug + Clone + Default + Send + Sync]);
    implement!(Error => [std::error::Error + Clone + Send + Sync + 'static]);
    implement!(Catalog => [PartialEq]);
    implement!(Quantity => [Ord + Hash + Display + FromStr<Err = Error>]);
    let _: Sources = Sources::default().openshift("4.20").spec("a").crd("b").cluster(Some("c")).mirror("d").cache("e");
    let mut catalog: Catalog = Sources::default().kubernetes("1.33").offline().load()?;
    let _: Vec<String> =
        Repairs::default().only("quantity").skip("closed-object").without_narrowing().apply(&mut catalog)?;
    let (name, _): (&str, &[String]) = (catalog.name(), catalog.notes());
    assert_eq!(name, "v1.33.4");
    Ok(())
}

#[test]
fn emitting_and_comparing() -> Result<()> {
    implement!(Flavor, Effect, Format => [Debug + Copy + Eq + Send + Sync]);
    implement!(Flavor => [Ord]);
    implement!(Report, Change => [Debug + Clone + Send + Sync]);
    let catalog = Sources::default().spec(crate::fixture("released/project/spec.json")).load()?;
    let bundle: Bundle<'_> = Bundle::new(&catalog)?.named("mine").base_url("https://example.com");
    let flavors: &'static [Flavor] = Flavor::ALL;
    assert!(flavors.starts_with(&[Flavor::Plain, Flavor::Local, Flavor::Standalone, Flavor::StandaloneStrict]));
    let _: (Vec<&str>, Option<String>) = (bundle.file_names(), bundle.file(Flavor::Local, "all.json"));
    let _: (String, Vec<String>, &'static str) = (bundle.digest(Flavor::Local), bundle.omissions(), Flavor::Local.id());
    bundle.write(tempfile::tempdir().unwrap(), &[Flavor::Local])?;
    let _: [fn(&Catalog) -> Result<String>; 2] = [emit::openapi2, emit::openapi3];

    let _: Options = Options::default().labels("a", "b").descriptions().kind("Pod").group("core");
    let _: fn(&Catalog, &Catalog, &Options) -> Result<Report> = diff::compare;
    let report: Report = diff::repairs(&catalog, &Repairs::default(), &Options::default())?;
    let report: Report = report.only(&[Effect::Narrows, Effect::Both, Effect::Widens, Effect::Neutral]);
    let change: &Change = &report.changes()[0];
    let _: (&str, &str, String, Option<&str>) = (change.definition(), change.path(), change.message(), change.repair());
    let _: (bool, usize) = (change.effect().breaks(), report.count(Effect::Both));
    for format in [Format::Text, Format::Unified, Format::Markdown, Format::Html, Format::Json] {
        assert_ne!(report.render(format), String::new());
    }
    Ok(())
}

#[test]
fn patching() -> Result<()> {
    implement!(Patched, Note => [Debug + Clone + Send + Sync]);
    implement!(Note => [Display]);
    implement!(NoteKind => [Debug + Copy + Eq]);
    implement!(FenceQuantities => [Debug + Copy + Default + Transform]);
    let _: fn(&mut schemars::SchemaGenerator) -> schemars::Schema = patch::quantity_schema;
    type Emitter = fn(&[Patched]) -> Result<Vec<(String, String)>>;
    let _: [Emitter; 2] = [patch::json_patches, patch::kustomize_component];
    let patcher = Patcher::default().repairs(Repairs::default()).quantity("a").raw_extension("b").leave("c");
    let patched: Patched =
        patcher.trim_descriptions().patch("kites.yaml", include_bytes!("project/crds/kites.yaml"))?;
    let _: (&[u8], bool, String, &[Note]) = (patched.bytes(), patched.is_changed(), patched.diff(), patched.notes());
    assert!([NoteKind::Patched, NoteKind::Candidate, NoteKind::Warning].contains(&patched.notes()[0].kind()));
    Ok(())
}

#[test]
fn validating() -> Result<()> {
    implement!(Finding, Object, Related, Severity => [Debug + Clone + Send + Sync + serde::Serialize + schemars::JsonSchema]);
    implement!(Object, Severity => [Eq + Display]);
    implement!(Severity => [Copy + Hash]);
    implement!(Validator => [Send + Sync]);
    let validator = Validator::new(&Sources::default(), &Repairs::default())?;
    let validator: Validator = validator.bound("requests.cpu>=1m")?.parameter("A", "b").ignore_missing_schemas();
    let text = b"{apiVersion: v1, kind: ConfigMap, metadata: {name: a, name: b}}";
    let _: Vec<String> = validator.objects("a.yaml", text)?;
    let Finding { file, line, column, path, severity, rule, message, object, related, .. } =
        validator.check("a.yaml", text).remove(0);
    let _: (String, usize, usize, String, &'static str, String) = (file, line, column, path, rule, message);
    assert!(severity == Severity::Warning && severity != Severity::Error);
    let Object { api_version, kind, namespace, name, .. } = object.unwrap();
    let _: (String, String, Option<String>, Option<String>) = (api_version, kind, namespace, name);
    let Related { line, column, message, .. } = related.unwrap();
    let _: (usize, usize, String) = (line, column, message);
    Ok(())
}
