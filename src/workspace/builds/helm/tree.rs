//! A chart with its dependencies, each where it is: in the repository or in our cache.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use walkdir::WalkDir;

use crate::base::files::MAX_INPUT_BYTES;
use crate::source::charts::{ChartAddress, PullError};
use crate::workspace::builds::Failure;
use crate::workspace::builds::builder::Builder;
use crate::workspace::builds::recipe::Chart;
use crate::workspace::builds::tools::{self, Stop};
use crate::workspace::builds::words::Hint;
use crate::workspace::chart;
use crate::workspace::kustomize::documents_of;
use crate::yaml::Node;

/// Charts within charts.
pub(super) const MAX_DEPTH: usize = 8;

pub(in crate::workspace::builds) struct Tree {
    /// Real.
    pub folder: PathBuf,
    /// Those that its `charts/` lacks, each with the names that Helm may call it by.
    dependencies: Vec<([String; 2], Tree)>,
}

/// The dependencies that a chart's `charts/` lacks.
fn lacking(builder: &Builder, folder: &Path) -> Vec<([String; 2], Result<Chart, Failure>)> {
    let files = &builder.workspace.files;
    let read = |name: &str| documents_of(files, &folder.join(name)).pop();
    let Some(description) = read("requirements.yaml").or_else(|| read(chart::FILE)) else { return Vec::new() };
    let lock = read("Chart.lock").or_else(|| read("requirements.lock"));
    let present =
        Vec::from_iter(fs::read_dir(folder.join("charts")).into_iter().flatten().flatten().map(|it| it.path()));
    let mut lacking = Vec::new();
    for dependency in description.list("dependencies") {
        let name = dependency.text("name");
        let repository = dependency.text("repository");
        let is_it = |path: &PathBuf| {
            let own = path.file_name().unwrap_or_default().to_string_lossy();
            let version = own.strip_prefix(name).and_then(|rest| rest.strip_prefix('-')?.strip_suffix(".tgz"));
            version.is_some_and(|version| version.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit()))
                || documents_of(files, &path.join(chart::FILE)).iter().any(|it| it.text("name") == name)
        };
        if repository.is_empty() || present.iter().any(is_it) {
            continue;
        }
        let chart = match repository.strip_prefix("file://") {
            Some(path) => files.real_path(&folder.join(path)).map(Chart::Local).ok_or_else(|| {
                Failure::new(format!("there is no `{path}`"))
                    .in_file(&folder.join(chart::FILE), Hint::Text(path.to_owned()))
            }),
            None => Ok(Chart::Remote(ChartAddress::new(repository, name, &version_of(dependency, lock.as_ref())))),
        };
        lacking.push(([name, dependency.text("alias")].map(str::to_owned), chart));
    }
    lacking
}

/// The locked one, unless the chart asks for one version only.
fn version_of(dependency: &Node, lock: Option<&Node>) -> String {
    let version = |entry: &Node| entry.find("version").and_then(Node::quantity_text).unwrap_or_default().into_owned();
    let is_range = semver::Version::parse(version(dependency).trim_start_matches('v')).is_err();
    let mut locked = lock.into_iter().flat_map(|lock| lock.list("dependencies")).filter(|_| is_range);
    version(locked.find(|entry| entry.text("name") == dependency.text("name")).unwrap_or(dependency))
}

fn own_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    entries
        .filter_entry(|entry| entry.file_name() != ".git")
        .flatten()
        .filter(|it| it.file_type().is_file())
        .map(|it| it.into_path())
}

/// Those of a chart in a real folder, and of the dependencies that it has in the repository.
pub(in crate::workspace::builds) fn files_of(builder: &Builder, folder: &Path) -> Vec<PathBuf> {
    let mut folders = vec![folder.to_owned()];
    let mut next = 0;
    while let Some(folder) = folders.get(next).cloned() {
        for (_, chart) in lacking(builder, &folder) {
            if let Ok(Chart::Local(other)) = chart
                && !folders.contains(&other)
            {
                folders.push(other);
            }
        }
        next += 1;
    }
    folders.iter().flat_map(|folder| own_files(folder)).collect()
}

impl Tree {
    /// Pulls what is not in the repository.
    pub(in crate::workspace::builds) fn of(builder: &Builder, chart: &Chart) -> Result<Self, Stop> {
        Self::at_depth(builder, chart, 0)
    }

    fn at_depth(builder: &Builder, chart: &Chart, depth: usize) -> Result<Self, Stop> {
        let folder = match chart {
            _ if depth > MAX_DEPTH => return Err(Failure::new("its dependencies lead back to it").into()),
            Chart::Local(folder) => folder.clone(),
            Chart::Remote(address) => builder.memo.pulls.get(address.clone(), || pull(builder, address))?,
        };
        let mut dependencies = Vec::new();
        for (names, chart) in lacking(builder, &folder) {
            dependencies.push((names, Self::at_depth(builder, &chart?, depth + 1)?));
        }
        Ok(Self { folder, dependencies })
    }

    pub(super) fn is_whole(&self) -> bool {
        self.dependencies.is_empty()
    }

    pub(in crate::workspace::builds) fn files(&self) -> Vec<PathBuf> {
        own_files(&self.folder).chain(self.dependencies.iter().flat_map(|(_, tree)| tree.files())).collect()
    }

    /// The file that Helm calls `chart/charts/other/templates/a.yaml`.
    pub(in crate::workspace::builds) fn file_named(&self, builder: &Builder, source: &str) -> Option<PathBuf> {
        let in_dependency = || {
            let within = source.split_once('/')?.1.strip_prefix("charts/")?;
            let name = within.split('/').next()?;
            self.dependencies.iter().find(|(names, _)| names.iter().any(|it| it == name))?.1.file_named(builder, within)
        };
        super::in_chart(&builder.workspace.files, &self.folder, source).or_else(in_dependency)
    }

    /// Makes a copy that has all its dependencies.
    pub(in crate::workspace::builds) fn assemble(&self, to: &Path) -> io::Result<()> {
        copy(&self.folder, to)?;
        let mut taken = Vec::new();
        for (_, tree) in &self.dependencies {
            // Several aliases may share one chart.
            if !taken.contains(&&tree.folder) {
                tree.assemble(&to.join(format!("charts/dependency-{}", taken.len())))?;
                taken.push(&tree.folder);
            }
        }
        Ok(())
    }
}

fn pull(builder: &Builder, address: &ChartAddress) -> Result<PathBuf, Stop> {
    if !address.can_be_pulled() {
        return Err(Failure::elsewhere(format!("helm needs a plugin to pull {address}")).into());
    }
    match address.pull(builder.options.fetcher) {
        Ok(folder) => Ok(folder),
        Err(PullError::Offline) => Err(Failure::offline("a chart that it needs is not in the cache").into()),
        Err(PullError::Program(error)) => {
            let said = tools::what_it_said(error, "--render")?;
            Err(Failure { said, ..Failure::at_word(&address.version, format!("cannot pull {address}: ")) }.into())
        }
    }
}

/// Helm follows links, and so does this.
pub(in crate::workspace) fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let mut bytes = 0;
    fs::create_dir_all(to)?;
    for file in own_files(from) {
        let target = to.join(file.strip_prefix(from).map_err(io::Error::other)?);
        fs::create_dir_all(target.parent().unwrap_or(to))?;
        bytes += io::copy(&mut fs::File::open(&file)?.take(MAX_INPUT_BYTES + 1), &mut fs::File::create(&target)?)?;
        if bytes > MAX_INPUT_BYTES {
            return Err(io::Error::other(format!(
                "the chart is larger than the limit of {} MiB",
                MAX_INPUT_BYTES >> 20
            )));
        }
    }
    Ok(())
}

/// The folder of a private copy and those of its subcharts at any depth, which this unpacks.
pub(in crate::workspace) fn unpacked(copy: &Path) -> io::Result<Vec<PathBuf>> {
    let mut charts = vec![(copy.to_owned(), 0)];
    let mut next = 0;
    while let Some((folder, depth)) = charts.get(next).cloned() {
        let entries = WalkDir::new(folder.join("charts")).min_depth(1).max_depth(1).sort_by_file_name();
        for subchart in
            Vec::from_iter(entries.into_iter().flatten().map(|it| it.into_path()).filter(|_| depth < MAX_DEPTH))
        {
            let is_packed = subchart.extension().is_some_and(|extension| extension == "tgz");
            let name = subchart.file_name().unwrap_or_default().display().to_string();
            let folder = if is_packed { unpack(&subchart) } else { Ok(subchart) };
            charts.push((folder.map_err(|cause| io::Error::other(format!("{name}: {cause}")))?, depth + 1));
        }
        next += 1;
    }
    Ok(charts.into_iter().map(|(folder, _)| folder).collect())
}

fn unpack(archive: &Path) -> io::Result<PathBuf> {
    let around = archive.with_extension("unpacking");
    let mut entries = tar::Archive::new(GzDecoder::new(fs::File::open(archive)?).take(MAX_INPUT_BYTES));
    fs::create_dir(&around)?;
    // Helm reads no link from an archive.
    for entry in entries.entries()? {
        let mut entry = entry?;
        if entry.header().entry_type().is_file() {
            entry.unpack_in(&around)?;
        }
    }
    let folder = archive.with_extension("unpacked");
    let top = fs::read_dir(&around)?.next().ok_or_else(|| io::Error::other("the archive is empty"))??;
    fs::rename(top.path(), &folder)?;
    fs::remove_dir_all(around)?;
    fs::remove_file(archive)?;
    Ok(folder)
}

pub(in crate::workspace) fn templates_of(chart: &Path) -> Vec<PathBuf> {
    own_files(&chart.join("templates")).collect()
}

/// In a private copy, with its subcharts. `change` gives `None` for a text that stays.
pub(in crate::workspace) fn rewrite_templates(copy: &Path, change: &dyn Fn(&str) -> Option<String>) -> io::Result<()> {
    for template in unpacked(copy)?.iter().flat_map(|chart| templates_of(chart)) {
        if let Some(changed) = fs::read_to_string(&template).ok().and_then(|text| change(&text)) {
            fs::write(template, changed)?;
        }
    }
    Ok(())
}
