//! `manifests/verdicts.tsv`: what `kubectl create` says of each file.

use std::path::Path;

use anyhow::{Result, bail};
use rayon::prelude::*;

use crate::project;
use crate::server::Server;

/// kubectl stopped before the server had judged the whole file, which then gets no verdict.
const NOT_JUDGED: [&str; 3] = ["no objects passed to create", "no matches for kind", "error validating data"];

pub fn label(folder: &Path) -> Result<()> {
    let server = Server::start(super::SERVER)?;
    // Written once, before the threads race for it.
    server.kubeconfig()?;
    let row = |path: &Path| {
        let file = path.strip_prefix(folder)?;
        let mut kubectl = server.kubectl()?;
        kubectl.current_dir(folder).args(["create", "--dry-run=server", "--validate=strict", "--filename"]);
        let output = project::output(kubectl.arg(file))?;
        let message = String::from_utf8_lossy(&output.stderr).split_whitespace().collect::<Vec<_>>().join(" ");
        let verdict = match output.status.success() {
            true if message.is_empty() => "accept",
            true => "warn",
            false if NOT_JUDGED.iter().any(|words| message.contains(words)) => return Ok(String::new()),
            false if message.contains("Error from server (BadRequest)") || message.contains(" is invalid: ") => {
                "reject"
            }
            false => bail!("{}: kubectl gave no verdict: {message}", file.display()),
        };
        Ok(format!("{}\t{verdict}\t{message}\n", file.display()))
    };
    let files = project::files_in(folder, &["json", "yaml", "yml"])?;
    let rows: String = files.par_iter().map(|path| row(path)).collect::<Result<_>>()?;
    super::write(&folder.join("verdicts.tsv"), format!("file\tverdict\tmessage\n{rows}"))
}
