//! Talks to yaml-language-server as VS Code does. There the editor fetches the schemas, so nothing leaves loopback.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use crate::consumer_tools;

const PATIENCE: Duration = Duration::from_secs(120);
const WORKSPACE: &str = "file:///workspace";

pub struct Client {
    child: Child,
    messages: Receiver<Value>,
    settings: Value,
    site: String,
    requests: u64,
}

impl Client {
    /// `settings` is the text of a `settings.json`. Both stores are off unless it turns them on.
    pub fn start(site: &str, settings: &str) -> Result<Self> {
        let mut nested = json!({"yaml": {"schemaStore": {"enable": false}, "kubernetesCRDStore": {"enable": false}}});
        for (key, value) in serde_json::from_str::<serde_json::Map<String, Value>>(settings)? {
            *key.split('.').fold(&mut nested, |section, name| &mut section[name]) = value;
        }
        for store in ["schemaStore", "kubernetesCRDStore"].map(|name| &nested["yaml"][name]) {
            let is_ours = store["url"].as_str().is_some_and(|url| url.starts_with(site));
            ensure!(store["enable"] == false || is_ours, "these settings would go to the network: {settings}");
        }

        let mut command = Command::new(consumer_tools::find("yaml-language-server")?);
        let mut child = command.arg("--stdio").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut output = BufReader::new(child.stdout.take().context("no pipe")?);
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it)));

        let mut client = Self { child, messages, settings: nested, site: site.to_owned(), requests: 0 };
        let capabilities = json!({"workspace": {"configuration": true}});
        client.request("initialize", json!({"processId": null, "rootUri": WORKSPACE, "capabilities": capabilities}))?;
        client.send(json!({"method": "yaml/registerContentRequest"}))?;
        client.send(json!({"method": "initialized", "params": {}}))?;
        Ok(client)
    }

    /// Opens a file of the workspace, and returns the line and the message of each finding.
    pub fn open(&mut self, path: &str, text: &str) -> Result<Vec<(usize, String)>> {
        let uri = format!("{WORKSPACE}/{path}");
        let document = json!({"uri": uri, "languageId": "yaml", "version": 1, "text": text});
        self.send(json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}))?;
        let message =
            self.wait_for(|it| it["method"] == "textDocument/publishDiagnostics" && it["params"]["uri"] == uri)?;
        let finding =
            |it: &Value| Some((it["range"]["start"]["line"].as_u64()? as usize, it["message"].as_str()?.to_owned()));
        let findings = message["params"]["diagnostics"].as_array().and_then(|all| all.iter().map(finding).collect());
        findings.with_context(|| format!("odd diagnostics: {message}"))
    }

    /// A request about a place in an open file.
    pub fn ask(&mut self, method: &str, path: &str, line: usize, character: usize) -> Result<Value> {
        let (document, position) =
            (json!({"uri": format!("{WORKSPACE}/{path}")}), json!({"line": line, "character": character}));
        self.request(method, json!({"textDocument": document, "position": position}))
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.requests += 1;
        let id = self.requests;
        self.send(json!({"id": id, "method": method, "params": params}))?;
        let mut response = self.wait_for(|it| it["id"] == id && it["method"].is_null())?;
        ensure!(response["error"].is_null(), "{method}: {}", response["error"]);
        Ok(response["result"].take())
    }

    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Result<Value> {
        loop {
            let message = self.messages.recv_timeout(PATIENCE).context("yaml-language-server does not answer")?;
            if is_wanted(&message) {
                return Ok(message);
            }
            if !message["id"].is_null() && !message["method"].is_null() {
                let result = self.answer(&message)?;
                self.send(json!({"id": message["id"], "result": result}))?;
            }
        }
    }

    fn answer(&self, request: &Value) -> Result<Value> {
        let params = &request["params"];
        Ok(match request["method"].as_str() {
            Some("workspace/configuration") => {
                let section = |item: &Value| self.settings[item["section"].as_str().unwrap_or_default()].clone();
                params["items"].as_array().into_iter().flatten().map(section).collect()
            }
            Some("vscode/content") => self.content(params[0].as_str().or(params.as_str()).unwrap_or_default())?.into(),
            _ => Value::Null,
        })
    }

    fn content(&self, url: &str) -> Result<String> {
        if url.starts_with(&self.site) {
            let response = crate::server::loopback_client()?.get(url).send().with_context(|| url.to_owned())?;
            return Ok(response.error_for_status()?.text()?);
        }
        // The CRD store is asked only about the kinds that the schema at one fixed address lacks. This one lacks all.
        if url.ends_with("-standalone-strict/all.json") && self.settings["yaml"]["schemas"].get("kubernetes").is_some()
        {
            return Ok("{}".to_owned());
        }
        bail!("yaml-language-server asks for {url}, which is outside the site")
    }

    fn send(&mut self, mut message: Value) -> Result<()> {
        message["jsonrpc"] = "2.0".into();
        let (text, input) = (message.to_string(), self.child.stdin.as_mut().context("no pipe")?);
        Ok(write!(input, "Content-Length: {}\r\n\r\n{text}", text.len())?)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let headers: Vec<String> = output.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let mut body = vec![0; headers.iter().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok())?];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}
