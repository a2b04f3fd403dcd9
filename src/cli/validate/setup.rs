//! From the flags and the settings to a validator and a workspace.

use std::num::NonZeroU8;
use std::path::{Path, PathBuf};

use regex::RegexSet;

use super::Args;
use crate::base::folders::PathPatterns;
use crate::base::{At, Error, Input, Result, files, wording};
use crate::check::rules::kube_linter::KubeLinter;
use crate::check::{Checker, Settings};
use crate::cli::config::Config;
use crate::cli::output;
use crate::cli::sources::SourceArgs;
use crate::manifest::{Parameters, Reader};
use crate::repair::Repairs;
use crate::source::cleanup;
use crate::validate::{Preparation, Validator};
use crate::workspace::{Base, ListedChart, Repositories, Selection, Workspace};

impl Args {
    pub(in crate::cli) fn to_render(
        paths: Vec<PathBuf>,
        source: Vec<String>,
        jobs: Option<NonZeroU8>,
        sources: SourceArgs,
    ) -> Self {
        Self { paths, source, jobs, sources, render: true, ..Self::default() }
    }

    /// It also tells what the user should hear of the sources.
    pub(in crate::cli) fn validator(&self, config: &Config) -> Result<Validator> {
        let validator = self.silent_validator(config)?;
        validator.notes.iter().for_each(output::note);
        validator.warnings.iter().for_each(output::warning);
        Ok(validator)
    }

    fn silent_validator(&self, config: &Config) -> Result<Validator> {
        let sources = self.sources.for_each_release(config)?;
        let settings = self.over(&config.validate);
        let repairs = self.repairs.repairs(config)?;
        let checker = self.checker(&settings, &repairs, config)?;
        let reader = Reader { parameters: self.parameters(&settings, config)?, substitutes: settings.substitute };
        let mut validator =
            Validator::load(&sources, &repairs, &config.schema_locations(&self.schema_location), checker, reader)?;
        validator.add_policies(&sources[0], &self.policies(config), settings.pod_security)?;
        Ok(validator)
    }

    /// With the base's own settings, CRDs and policies. `None` if those are the input's, or cannot be read.
    pub(super) fn validator_of(&self, base: &Base, config: &Config) -> Option<Validator> {
        if !base.has_other_settings {
            return None;
        }
        let in_base = |path: &Path| {
            base.counterpart(path).map_or_else(|| Some(path.to_owned()), |own| own.exists().then_some(own))
        };
        let mut args = self.clone();
        for locations in [&mut args.sources.crd, &mut args.sources.spec, &mut args.policy, &mut args.schema_location] {
            *locations =
                locations.iter().filter_map(|it| Some(in_base(Path::new(it))?.display().to_string())).collect();
        }
        args.param_file = self.param_file.iter().filter_map(|file| in_base(file)).collect();
        args.kube_linter_config = self.kube_linter_config.as_deref().and_then(in_base);
        let config = match config.file.as_deref().and_then(in_base) {
            Some(file) => Config::find(Some(&file)).ok()?,
            None => Config { offline: config.offline, mirror: config.mirror.clone(), ..Config::default() },
        };
        args.silent_validator(&config).ok()
    }

    /// The files and folders outside the input that verdicts turn on. Some are URLs, and name nothing.
    pub(super) fn outer_inputs(&self, config: &Config) -> Result<Vec<PathBuf>> {
        let sources = self.sources.for_each_release(config)?.swap_remove(0);
        let settings = &config.validate;
        let of_settings =
            settings.param_file.iter().chain(&settings.kube_linter_config).map(|path| config.locate(path));
        let locations =
            [sources.specs, sources.crds, self.policies(config), config.schema_locations(&self.schema_location)];
        let mut paths = Vec::from_iter(locations.into_iter().flatten().chain(of_settings).map(PathBuf::from));
        paths.extend(self.param_file.iter().chain(&self.kube_linter_config).chain(&config.file).cloned());
        Ok(paths)
    }

    pub(super) fn is_new_only(&self, config: &Config) -> bool {
        self.new_only
            || (config.validate.new_only && self.base.as_ref().is_some_and(|base| !base.starts_with("cluster:")))
    }

    /// The input, built if that is asked for, and its base.
    pub(in crate::cli) fn workspace(
        &self,
        validator: &Validator,
        config: &Config,
    ) -> Result<(Workspace, Option<Base>)> {
        let mut workspace = Workspace::of_paths(&self.paths, self.selection(&self.over(&config.validate), config)?);
        if !self.render && self.base.is_none() {
            return Ok((workspace, None));
        }
        cleanup::clean_up_on_signals().at("cannot watch for signals")?;
        let outer_inputs = self.outer_inputs(config)?;
        let new_only = self.is_new_only(config).then_some(&outer_inputs[..]);
        let preparation = Preparation { renders: self.render, fetcher: &self.sources.bare(config)?.fetcher, new_only };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads()).build().at("--jobs")?;
        let base = pool.install(|| validator.prepare(&mut workspace, preparation, self.base.as_deref()))?;
        Ok((workspace, base))
    }

    fn repositories(&self, settings: &Settings, config: &Config) -> Result<Repositories> {
        let (entries, start) =
            if self.source.is_empty() { (&settings.source, &*config.folder) } else { (&self.source, Path::new("")) };
        let mut copies = Vec::new();
        for entry in entries {
            // The text may hold a login, so it is not repeated.
            let (url, path) = entry.rsplit_once('=').ok_or_else(|| Error::new("--source takes URL=PATH"))?;
            let folder = Path::new(".").join(start).join(path).canonicalize().ok().filter(|folder| folder.is_dir());
            copies.push((
                url.to_owned(),
                folder
                    .ok_or_else(|| Error::at(files::name_of_missing(Path::new(path)), "no such folder for --source"))?,
            ));
        }
        Ok(Repositories::with_copies(copies))
    }

    /// The settings, with each that a flag names replaced.
    pub(super) fn over(&self, settings: &Settings) -> Settings {
        let either = |flags: &Vec<String>, set: &Vec<String>| if flags.is_empty() { set } else { flags }.clone();
        let without =
            |set: &Vec<String>, flags: &Vec<String>| set.iter().filter(|id| !flags.contains(id)).cloned().collect();
        Settings {
            deny: either(&self.deny, &without(&settings.deny, &self.warn)),
            warn: either(&self.warn, &without(&settings.warn, &self.deny)),
            reject_kind: either(&self.reject_kind, &settings.reject_kind),
            exclude_regex: either(&self.exclude_regex, &settings.exclude_regex),
            apply: self.apply.or(settings.apply),
            pod_security: self.pod_security.or(settings.pod_security),
            substitute: self.substitute || settings.substitute,
            skip_kind: either(&self.skip_kind, &settings.skip_kind),
            skip_group: either(&self.skip_group, &settings.skip_group),
            skip_rule: either(&self.skip_rule, &settings.skip_rule),
            skip_field: either(&self.skip_field, &settings.skip_field),
            skip_annotation: either(&self.skip_annotation, &settings.skip_annotation),
            ignore_missing_schemas: self.ignore_missing_schemas || settings.ignore_missing_schemas,
            deny_warnings: self.deny_warnings || settings.deny_warnings,
            ..settings.clone()
        }
    }

    fn checker(&self, settings: &Settings, repairs: &Repairs, config: &Config) -> Result<Checker> {
        let mut checker = Checker::new(settings, repairs)?;
        for bound in &self.bound {
            checker.bounds.add(bound)?;
        }
        for name in &self.require {
            checker.bounds.require(name)?;
        }
        checker.bounds.add_settings(&settings.bounds)?;
        checker.bounds.check_consistent()?;

        let in_settings = settings.kube_linter_config.as_ref().map(|path| PathBuf::from(config.locate(path)));
        if let Some(path) = self.kube_linter_config.clone().or(in_settings) {
            let (kube_linter, notes) = KubeLinter::read(&Input::read(&path)?)?;
            checker.kube_linter = kube_linter;
            notes.iter().for_each(output::note);
        }
        Ok(checker)
    }

    fn policies(&self, config: &Config) -> Vec<String> {
        match &self.policy[..] {
            [] => config.validate.policy.iter().map(|path| config.locate(path)).collect(),
            paths => paths.to_vec(),
        }
    }

    fn parameters(&self, settings: &Settings, config: &Config) -> Result<Parameters> {
        let mut parameters = Parameters::default();
        for path in &settings.param_file {
            parameters.read(&Input::read(Path::new(&config.locate(path)))?)?;
        }
        for (name, value) in &settings.param {
            parameters.set(name.clone(), value.to_string());
        }
        for path in &self.param_file {
            parameters.read(&Input::read(path)?)?;
        }
        for param in &self.param {
            // The text may be a password whose name was forgotten, so it is not repeated.
            let (name, value) = param.split_once('=').ok_or_else(|| Error::new("--param takes NAME=VALUE"))?;
            parameters.set(name.to_owned(), value.to_owned());
        }
        Ok(parameters)
    }

    fn selection(&self, settings: &Settings, config: &Config) -> Result<Selection> {
        let by_regex = RegexSet::new(&settings.exclude_regex).map_err(|error| wording::on_one_line(&error.to_string()));
        let partial = match &self.partial[..] {
            [] => PathPatterns::new(&settings.partial, &config.folder, "validate.partial")?,
            patterns => PathPatterns::new(patterns, Path::new(""), "--partial")?,
        };
        let locate = |path: &String| PathBuf::from(config.locate(path));
        Ok(Selection {
            excluded: self.sources.folders.exclusions(config, &settings.exclude)?,
            excluded_by_regex: by_regex.at("--exclude-regex")?,
            partial,
            settings: config.file.clone(),
            way: settings.apply,
            repositories: self.repositories(settings, config)?,
            charts: settings
                .charts
                .iter()
                .map(|chart| ListedChart {
                    folder: locate(&chart.path),
                    values: chart.values.iter().map(locate).collect(),
                    name: chart.name.clone(),
                    namespace: chart.namespace.clone(),
                    api_versions: chart.api_versions.clone(),
                })
                .collect(),
        })
    }

    pub(super) fn threads(&self) -> usize {
        self.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), |jobs| jobs.get().into())
    }
}
