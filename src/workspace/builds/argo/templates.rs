//! Fills an ApplicationSet's parameters into strings. The user's `helm` runs those that are Go templates.

use std::fs;

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::generators::Parameters;
use crate::base::files::sha256_hex;
use crate::source::cleanup::PrivateFolder;
use crate::workspace::builds::Failure;
use crate::workspace::builds::builder::Builder;
use crate::workspace::builds::recipe::Seen;
use crate::workspace::builds::tools::{self, Printed, Stop};
use crate::workspace::probe::with_function_replaced;

/// What Go prints for a key that a map lacks.
const NO_VALUE: &str = "<no value>";
/// The functions that Argo CD adds to Sprig's, and that Helm lacks.
const FUNCTIONS: [(&str, &str); 2] = [
    ("normalize", r#"{{ regexReplaceAll "[^-a-z0-9.]" (lower .) "-" | trunc 253 | trimAll "-." }}"#),
    ("slugify", r#"{{ regexReplaceAll "[^a-z0-9]+" (lower .) "-" | trunc 50 | trimAll "-" }}"#),
];
/// Prints, for each set, what each template gives.
const MAIN: &str = r#"{{- $job := .Files.Get "job.json" | fromJson }}{{ $all := list }}
{{- range $set := $job.sets }}{{ $own := list }}
{{- range $name := $job.names }}{{ $own = append $own (include $name $set) }}{{ end }}
{{- $all = append $all $own }}{{ end }}
filled: {{ toJson $all }}
"#;

pub(super) struct Templates<'a> {
    builder: &'a Builder<'a>,
    pub are_of_go: bool,
    refuses_missing_keys: bool,
}

impl<'a> Templates<'a> {
    pub(super) fn of(builder: &'a Builder, set: &Seen) -> Self {
        let refuses_missing_keys =
            set.object.list("spec.goTemplateOptions").iter().any(|option| option.text("") == "missingkey=error");
        Self { builder, are_of_go: set.object.flag("spec.goTemplate") == Some(true), refuses_missing_keys }
    }

    /// `template` once for each of `sets`, with its keys and strings filled in.
    pub(super) fn fill(&self, template: &Value, sets: &[Parameters]) -> Result<Vec<Value>, Failure> {
        let mut texts = IndexSet::new();
        with_strings(template, &mut |text| {
            texts.extend(text.contains("{{").then(|| text.to_owned()));
            String::new()
        });
        let filled: Vec<Vec<String>> = match self.are_of_go && !texts.is_empty() && !sets.is_empty() {
            true => self.run(&texts, sets)?,
            false => sets.iter().map(|set| texts.iter().map(|text| replaced(text, set)).collect()).collect(),
        };
        let fill = |own: &Vec<String>| {
            with_strings(template, &mut |text| {
                texts.get_index_of(text).and_then(|index| own.get(index)).map_or(text, String::as_str).to_owned()
            })
        };
        Ok(filled.iter().map(fill).collect())
    }

    /// A string that needs more than `set` has stays as it is.
    pub(super) fn fill_leniently(&self, template: &Value, set: &Parameters) -> Value {
        with_strings(template, &mut |text| {
            let filled = self.fill(&text.into(), std::slice::from_ref(set)).ok().and_then(|mut all| all.pop());
            filled.as_ref().and_then(Value::as_str).filter(|it| !it.contains(NO_VALUE)).unwrap_or(text).to_owned()
        })
    }

    fn run(&self, texts: &IndexSet<String>, sets: &[Parameters]) -> Result<Vec<Vec<String>>, Failure> {
        let mut definitions = String::new();
        for (name, body) in FUNCTIONS {
            definitions += &format!("{{{{ define \"{name}\" }}}}{body}{{{{ end }}}}");
        }
        for (index, text) in texts.iter().enumerate() {
            let body = FUNCTIONS.iter().fold(text.clone(), |text, (name, _)| {
                with_function_replaced(&text, name, &format!("include \"{name}\""))
            });
            definitions += &format!("\n{{{{ define \"text {index}\" }}}}{body}{{{{ end }}}}");
        }
        let job = json!({"sets": sets, "names": Vec::from_iter((0..texts.len()).map(|index| format!("text {index}")))})
            .to_string();
        let printed =
            self.builder.once(sha256_hex(format!("{definitions}{job}").as_bytes()), || self.helm(&definitions, &job));
        let printed = match printed {
            Ok(printed) => printed.map_err(|said| self.failure(&said))?,
            Err(Stop::Failed(failure)) => return Err(*failure),
            Err(Stop::Broken(error)) => return Err(Failure::new(format!("for its Go templates, {error}"))),
        };
        let line = printed.lines().find_map(|line| line.strip_prefix("filled: ")).unwrap_or_default();
        let filled: Vec<Vec<String>> =
            serde_json::from_str(line).map_err(|_| Failure::new("helm did not fill in its templates"))?;
        let lacking =
            filled.iter().find_map(|own| texts.get_index(own.iter().position(|text| text.contains(NO_VALUE))?));
        match lacking.filter(|_| self.refuses_missing_keys) {
            Some(text) => Err(Failure::at_word(
                text.lines().next().unwrap_or(text),
                "a template reads a key that a generator does not give",
            )),
            None => Ok(filled),
        }
    }

    fn helm(&self, definitions: &str, job: &str) -> Result<Printed, Stop> {
        let work = PrivateFolder::new()?;
        fs::create_dir(work.path().join("templates"))?;
        fs::write(work.path().join("Chart.yaml"), "{apiVersion: v2, name: set, version: 1.0.0}")?;
        fs::write(work.path().join("job.json"), job)?;
        fs::write(work.path().join("templates/_texts.tpl"), definitions)?;
        fs::write(work.path().join("templates/main.yaml"), MAIN)?;
        let mut command = self.builder.tool("helm");
        command.arg("template").arg(work.path());
        tools::render([command])
    }

    fn failure(&self, said: &str) -> Failure {
        // What precedes is of our own chart.
        let cause = said
            .rsplit_once("_texts.tpl")
            .map_or(said, |(_, rest)| rest.trim_start_matches(|c: char| c.is_ascii_digit() || ":) ".contains(c)));
        let cause = cause.split_once(" at <").map_or(cause.to_owned(), |(_, rest)| format!("<{rest}"));
        // Helm is stricter than Argo CD's default with a key below one that is missing.
        if (cause.contains("nil pointer") && !self.refuses_missing_keys)
            || cause.contains("wrong number of args for include")
        {
            return Failure::elsewhere("helm cannot run one of its Go templates as Argo CD would");
        }
        let word = cause.strip_prefix('<').and_then(|rest| rest.split('>').next()).unwrap_or("template");
        Failure { said: cause.clone(), ..Failure::at_word(word, "a Go template fails: ") }
    }
}

fn with_strings(value: &Value, change: &mut dyn FnMut(&str) -> String) -> Value {
    match value {
        Value::String(text) => change(text).into(),
        Value::Array(items) => items.iter().map(|item| with_strings(item, change)).collect(),
        Value::Object(fields) => fields.iter().map(|(key, value)| (change(key), with_strings(value, change))).collect(),
        other => other.clone(),
    }
}

/// `{{name}}` stays as it is if `set` lacks the name.
fn replaced(mut text: &str, set: &Parameters) -> String {
    let mut filled = String::new();
    while let Some((before, (name, after))) =
        text.split_once("{{").and_then(|(before, rest)| Some((before, rest.split_once("}}")?)))
    {
        filled += before;
        filled +=
            &set.get(name.trim()).and_then(Value::as_str).map_or_else(|| format!("{{{{{name}}}}}"), str::to_owned);
        text = after;
    }
    filled + text
}
