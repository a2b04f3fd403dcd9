//! Proxies and TLS, with every party on loopback.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use rustls::pki_types::PrivateKeyDer;

use super::*;
use crate::support::Run;

/// Keeps what `serve` says of each connection.
struct Party {
    port: u16,
    heard: Arc<Mutex<String>>,
}

impl Party {
    fn new(serve: impl Fn(TcpStream, &Mutex<String>) -> io::Result<()> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let party = Self { port: listener.local_addr().unwrap().port(), heard: Arc::default() };
        let heard = party.heard.clone();
        std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| _ = serve(stream, &heard)));
        party
    }

    fn take(&self) -> String {
        std::mem::take(&mut self.heard.lock().unwrap())
    }
}

fn hear(stream: &mut impl Read, heard: &Mutex<String>) -> String {
    let head: String =
        BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    *heard.lock().unwrap() += &head;
    head
}

fn answer(mut stream: impl Read + Write, heard: &Mutex<String>) -> io::Result<()> {
    hear(&mut stream, heard);
    respond(stream)
}

fn respond(mut stream: impl Write) -> io::Result<()> {
    let body = spec(json!({})).to_string();
    write!(stream, "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())?;
    stream.flush()
}

/// A server for HTTPS at `localhost`, whose authority is in `trust/ca.pem`.
fn secure_origin(sandbox: &Sandbox) -> Party {
    let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    sandbox.write("trust/ca.pem", made.cert.pem());
    let key = PrivateKeyDer::try_from(made.signing_key.serialize_der()).unwrap();
    #[expect(deprecated, reason = "ring is the one provider that is built")]
    let config =
        rustls::ServerConfig::builder().with_no_client_auth().with_single_cert(vec![made.cert.der().clone()], key);
    let config = Arc::new(config.unwrap());
    Party::new(move |stream, heard| {
        answer(rustls::StreamOwned::new(rustls::ServerConnection::new(config.clone()).unwrap(), stream), heard)
    })
}

/// Answers a plain request itself, and tunnels to `port`.
fn proxy(port: u16) -> Party {
    Party::new(move |mut client, heard| {
        if !hear(&mut client, heard).starts_with("CONNECT") {
            return respond(client);
        }
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        let mut origin = TcpStream::connect(("127.0.0.1", port))?;
        let (mut from, mut to) = (client.try_clone()?, origin.try_clone()?);
        std::thread::spawn(move || io::copy(&mut from, &mut to));
        io::copy(&mut origin, &mut client).map(drop)
    })
}

fn download(sandbox: &Sandbox, url: &str, variables: &[(&str, &str)]) -> Run {
    let mut command = sandbox.command(&["generate", "--spec", url, "--definition", "Widget"]);
    Run::of(command.env_remove("KUBEMEND_OFFLINE").envs(variables.iter().copied()), b"")
}

#[test]
fn https_needs_an_authority_in_the_trust_store() {
    let sandbox = Sandbox::new();
    let origin = secure_origin(&sandbox);
    let url = format!("https://me:p%40ss@localhost:{}/spec.json", origin.port);
    download(&sandbox, &url, &[]).exits(2).says("certificate");
    assert_eq!(origin.take(), "");
    download(&sandbox, &url, &[("SSL_CERT_DIR", "trust")]).exits(0);
    download(&sandbox, &url, &[("SSL_CERT_FILE", "trust/ca.pem")]).exits(0);
    // `me:p@ss`
    assert!(origin.take().contains("Basic bWU6cEBzcw=="));
}

#[test]
fn each_scheme_takes_its_own_proxy() {
    let sandbox = Sandbox::new();
    let (secure, plain) = (secure_origin(&sandbox), Party::new(answer));
    let (own, general) = (proxy(secure.port), proxy(secure.port));
    let [own_url, general_url] = [&own, &general].map(|it| format!("http://me:p%40ss@127.0.0.1:{}", it.port));
    let variables = [("HTTPS_PROXY", &*own_url), ("SSL_CERT_DIR", "trust"), ("ALL_PROXY", &general_url)];
    download(&sandbox, &format!("https://localhost:{}/", secure.port), &variables).exits(0);
    assert!(own.take().contains("Basic bWU6cEBzcw==") && general.take().is_empty());

    let url = format!("http://127.0.0.1:{}/", plain.port);
    download(&sandbox, &url, &variables[..1]).exits(0);
    assert!(own.take().is_empty() && !plain.take().is_empty());
    download(&sandbox, &url, &variables).exits(0);
    assert!(!general.take().is_empty() && plain.take().is_empty());
}

#[test]
fn no_proxy_takes_names_ranges_and_spaces() {
    let (sandbox, origin) = (Sandbox::new(), Party::new(answer));
    let proxy = proxy(origin.port);
    for (host, exempt, is_direct) in [
        ("localhost", "example.com, localhost", true),
        ("localhost", ".localhost", true),
        ("localhost", "host", false),
        ("127.0.0.1", "10.0.0.0/8, 127.0.0.0/8", true),
        ("127.0.0.1", "127.0.1.0/24", false),
    ] {
        let variables = [("http_proxy", &*format!("127.0.0.1:{}", proxy.port)), ("NO_PROXY", exempt)];
        download(&sandbox, &format!("http://{host}:{}/", origin.port), &variables).exits(0);
        assert_eq!((proxy.take().is_empty(), origin.take().is_empty()), (is_direct, !is_direct), "{exempt}");
    }
}

#[test]
fn a_socks_proxy_is_used() {
    let origin = Party::new(answer);
    let socks = Party::new(|mut client, heard| {
        client.read_exact(&mut [0; 3])?;
        client.write_all(&[5, 0])?;
        client.read_exact(&mut [0; 10])?;
        client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
        answer(client, heard)
    });
    let variables = [("ALL_PROXY", &*format!("socks5://127.0.0.1:{}", socks.port))];
    download(&Sandbox::new(), &format!("http://127.0.0.1:{}/", origin.port), &variables).exits(0);
    assert!(socks.take().starts_with("GET /") && origin.take().is_empty());
}

#[test]
fn an_address_that_does_not_parse_is_named_without_its_password() {
    let run = download(&Sandbox::new(), "http://me:hunter2@127.0.0.1:port/", &[]).exits(2);
    assert!(!run.says("http://127.0.0.1:port/: not a valid address").stderr.contains("hunter2"));
}
