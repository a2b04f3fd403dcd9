//! The processes behind a server.

use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::tools::ControlPlane;

/// The flags that decide what "the server's verdict" is. The admission plugins left out need other objects to exist.
pub(super) const VERDICT_FLAGS: [&str; 4] = [
    "--authorization-mode=AlwaysAllow",
    "--service-cluster-ip-range=10.0.0.0/16",
    "--allow-privileged=true",
    "--disable-admission-plugins=ServiceAccount,NamespaceLifecycle,Priority,RuntimeClass",
];

/// A child that ends with this value.
pub(super) struct Process {
    child: Child,
    log: PathBuf,
}

impl Process {
    fn spawn(command: &mut Command, log: PathBuf) -> Result<Self> {
        let file = File::create(&log)?;
        // An empty environment holds no proxy and no ETCD_ setting.
        let child = command.env_clear().stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file).spawn();
        Ok(Self { child: child.with_context(|| format!("cannot run {}", command.get_program().display()))?, log })
    }

    pub fn ensure_running(&mut self) -> Result<()> {
        let Some(status) = self.child.try_wait()? else { return Ok(()) };
        let log = fs::read_to_string(&self.log)?;
        let lines: Vec<&str> = log.lines().collect();
        bail!("it ended with {status}:\n{}", lines[lines.len().saturating_sub(10)..].join("\n"))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// Starts the API server and etcd, and returns them with the server's port.
pub(super) fn spawn(
    programs: &ControlPlane,
    folder: &Path,
    token: &str,
    flags: &[&str],
) -> Result<([Process; 2], u16)> {
    let [client_port, peer_port, port] = free_ports()?;
    let (client, peer) = (format!("http://127.0.0.1:{client_port}"), format!("http://127.0.0.1:{peer_port}"));
    let mut etcd = Command::new(&programs.etcd);
    etcd.current_dir(folder).args([
        "--data-dir=etcd".to_owned(),
        format!("--listen-client-urls={client}"),
        format!("--advertise-client-urls={client}"),
        format!("--listen-peer-urls={peer}"),
        format!("--initial-advertise-peer-urls={peer}"),
        format!("--initial-cluster=default={peer}"),
    ]);
    let etcd = Process::spawn(&mut etcd, folder.join("etcd.log"))?;

    fs::write(folder.join("tokens.csv"), format!("{token},admin,admin,system:masters\n"))?;
    let mut server = Command::new(&programs.api_server);
    server.current_dir(folder).args(VERDICT_FLAGS).args(flags).args([
        &format!("--etcd-servers={client}"),
        &format!("--secure-port={port}"),
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        "--token-auth-file=tokens.csv",
        "--cert-dir=.",
        // The server writes its serving key before it reads these, which spares us making one.
        "--service-account-key-file=apiserver.key",
        "--service-account-signing-key-file=apiserver.key",
        "--service-account-issuer=https://localhost",
    ]);
    Ok(([Process::spawn(&mut server, folder.join("kube-apiserver.log"))?, etcd], port))
}

fn free_ports() -> Result<[u16; 3]> {
    let listen = || TcpListener::bind((Ipv4Addr::LOCALHOST, 0));
    let held = [listen()?, listen()?, listen()?];
    Ok([held[0].local_addr()?.port(), held[1].local_addr()?.port(), held[2].local_addr()?.port()])
}
