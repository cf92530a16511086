//! Leagues, through the command and over HTTP. Each desk's league is in the folder `L`.

mod access;
mod course;
mod failures;
mod fleet;
mod guards;
mod ladder;
mod own_game;
mod series;
mod uploads;

use crate::*;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

impl Desk {
    /// `settings` follow the heading of its league.yaml. Each agent's owner is named after its number.
    fn league(settings: &str, agents: &[&str]) -> Desk {
        let desk = Desk::new();
        desk.text("league init L --game ants");
        desk.configure(settings);
        for (number, agent) in agents.iter().enumerate() {
            desk.text(&format!("league add L builtin:{agent} --owner owner-{number}"));
        }
        desk
    }

    fn configure(&self, settings: &str) {
        let turns = if settings.contains("turns:") { "" } else { "turns: 20\n" };
        let quotas =
            if settings.contains("quotas:") { "" } else { "quotas: {requests_per_second: 9999}\n" };
        self.write(
            "L/league.yaml",
            format!("agon: 1\nname: test\ngame: ants\n{turns}{quotas}{settings}"),
        );
    }

    fn token(&self, owner: &str) -> String {
        self.text(&format!("league token L --owner {owner}")).trim().to_owned()
    }

    fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path("L/store/league.db")).unwrap()
    }

    fn stored(&self, hash: &Value) -> String {
        let hash = hash.as_str().unwrap();
        format!("L/store/files/{}/{hash}", &hash[..2])
    }

    #[track_caller]
    fn passes_audit(&self) -> Value {
        self.json("league audit L")
    }

    fn serve(&self, options: &str) -> Server {
        Server::start(
            self,
            self.command(format!("serve L --listen 127.0.0.1:0 --json {options}").trim()),
        )
    }

    fn submit(&self, server: &Server, token: &str, arguments: &str) -> (i32, Value) {
        let mut submit =
            self.command(&format!("submit {arguments} --server {} --json", server.url));
        let output = submit.env("AGON_TOKEN", token).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        (
            output.status.code().unwrap(),
            serde_json::from_slice(&output.stdout).unwrap_or(said.into()),
        )
    }
}

/// Killed when it is dropped. Its log is the desk's `server.log`.
struct Server {
    child: Child,
    url: String,
    http: ureq::Agent,
}

impl Server {
    fn start(desk: &Desk, mut command: Command) -> Server {
        let log = std::fs::File::create(desk.path("server.log")).unwrap();
        let mut child = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next();
        let line =
            line.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&desk.read("server.log"))));
        let url = json_lines(line.unwrap())[0]["url"].as_str().unwrap().to_owned();
        Server { child, http: agon_runtime::http::client(&url.parse().unwrap()), url }
    }

    /// `line` is a method and a path, which is under /api/v1 unless it starts with a slash.
    fn try_send(
        &self,
        line: &str,
        token: &str,
        body: &[u8],
    ) -> Result<(u16, Vec<u8>), ureq::Error> {
        let (method, path) = line.split_once(' ').unwrap();
        let url =
            format!("{}{}{path}", self.url, if path.starts_with('/') { "" } else { "/api/v1/" });
        let mut request =
            ureq::http::Request::builder().method(method).uri(url).header("connection", "close");
        if !token.is_empty() {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let mut response = self.http.run(request.body(body)?)?;
        let is_endless = response.body().mime_type() == Some("text/event-stream");
        Ok((
            response.status().as_u16(),
            if is_endless { Vec::new() } else { response.body_mut().read_to_vec()? },
        ))
    }

    #[track_caller]
    fn send(&self, line: &str, token: &str, body: impl AsRef<[u8]>) -> (u16, Value) {
        let (status, body) = self.try_send(line, token, body.as_ref()).unwrap();
        (
            status,
            serde_json::from_slice(&body).unwrap_or_else(|_| String::from_utf8_lossy(&body).into()),
        )
    }

    #[track_caller]
    fn get(&self, path: &str, token: &str) -> Value {
        let (status, body) = self.send(&format!("GET {path}"), token, "");
        assert_eq!(status, 200, "{path}: {body}");
        body
    }

    fn matches(&self) -> u64 {
        self.get("standings", "")["matches"].as_u64().unwrap()
    }

    /// By SIGTERM. Returns its exit status.
    fn stop(mut self) -> Option<i32> {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill {}", self.child.id())])
                .status()
                .unwrap()
                .success()
        );
        self.child.wait().unwrap().code()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[track_caller]
fn eventually(mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never came about");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a Value> {
    rows.as_array().unwrap().iter().map(|row| &row[key]).collect()
}
