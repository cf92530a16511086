//! Workers, a real broker, and all that can go wrong between them.

use super::*;
use agon_league::League;
use agon_league::runner::{Job, Ledger};
use agon_runtime::{Agent, Pace, Sandbox, Settings, play};
use serde_json::json;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// Killed when it is dropped.
struct Process {
    child: Child,
    log: PathBuf,
}

impl Process {
    fn start(desk: &Desk, name: &str, mut command: Command) -> Process {
        let log = desk.path(&format!("{name}.log"));
        let child =
            command.current_dir(desk.0.path()).stderr(std::fs::File::create(&log).unwrap()).spawn();
        Process { child: child.expect("`make test` installs nats-server"), log }
    }

    fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    fn signal(&self, name: &str) {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -{name} {}", self.child.id())])
                .status()
                .unwrap()
                .success()
        );
    }

    /// Returns once it has taken one more task than it had.
    fn wait_for_a_task(&self) {
        let taken = self.log().matches("taken").count();
        eventually(|| self.log().matches("taken").count() > taken);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Desk {
    /// Port -1 takes any. Returns its address too.
    fn broker(&self, options: &str, variables: &[(&str, &str)]) -> (Process, String) {
        let mut nats = Command::new("nats-server");
        nats.args(options.split(' ')).envs(variables.iter().copied());
        let broker = Process::start(self, "broker", nats);
        eventually(|| broker.log().contains("Server is ready"));
        let log = broker.log();
        let address = log
            .split("client connections on ")
            .nth(1)
            .unwrap()
            .split_whitespace()
            .next()
            .unwrap()
            .to_owned();
        (broker, address)
    }

    fn plain_broker(&self, port: &str) -> (Process, String) {
        self.broker(&format!("-js -sd nats -a 127.0.0.1 -p {port}"), &[])
    }

    fn worker(&self, name: &str, nats: &str) -> Process {
        let mut worker = self.command(&format!("worker --jobs 1 --name {name} --nats {nats}"));
        worker.env("AGON_TRACE", "debug");
        let worker = Process::start(self, name, worker);
        eventually(|| worker.log().contains("working"));
        worker
    }

    fn status(&self) -> Value {
        self.json("league status L")
    }
}

/// A link to the broker that can be cut.
struct Cable {
    address: String,
    is_cut: Arc<AtomicBool>,
    ends: Arc<Mutex<Vec<TcpStream>>>,
}

impl Cable {
    fn to(broker: String) -> Cable {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let cable = Cable {
            address: listener.local_addr().unwrap().to_string(),
            is_cut: Arc::default(),
            ends: Arc::default(),
        };
        let (is_cut, ends) = (cable.is_cut.clone(), cable.ends.clone());
        std::thread::spawn(move || {
            for near in listener.incoming().flatten().filter(|_| !is_cut.load(Relaxed)) {
                let Ok(far) = TcpStream::connect(&broker) else { continue };
                for [mut from, mut to] in [[&near, &far], [&far, &near]]
                    .map(|pair| pair.map(|end| end.try_clone().unwrap()))
                {
                    std::thread::spawn(move || {
                        (std::io::copy(&mut from, &mut to), to.shutdown(Shutdown::Both))
                    });
                }
                ends.lock().unwrap().extend([near, far]);
            }
        });
        cable
    }

    fn set_cut(&self, is_cut: bool) {
        self.is_cut.store(is_cut, Relaxed);
        self.ends.lock().unwrap().drain(..).for_each(|end| _ = end.shutdown(Shutdown::Both));
    }
}

/// The test itself in a worker's place, speaking the protocol by hand.
struct Impostor(BufReader<TcpStream>);

impl Impostor {
    fn at(address: &str) -> Impostor {
        let mut stream = TcpStream::connect(address).unwrap();
        stream.write_all(b"CONNECT {\"verbose\": false}\r\nSUB inbox 1\r\n").unwrap();
        Impostor(BufReader::new(stream))
    }

    fn publish(&mut self, subject_and_reply: &str, body: &[u8]) {
        let head = format!("PUB {subject_and_reply} {}\r\n", body.len());
        self.0.get_mut().write_all(&[head.as_bytes(), body, b"\r\n"].concat()).unwrap();
    }

    /// A task, and where to acknowledge it.
    fn take(&mut self) -> (Value, String) {
        self.publish("$JS.API.CONSUMER.MSG.NEXT.agon-jobs.workers inbox", b"1");
        let head =
            (&mut self.0).lines().map(Result::unwrap).find(|line| line.starts_with("MSG")).unwrap();
        let [.., reply, length] = Vec::from_iter(head.split(' '))[..] else { panic!("{head}") };
        let mut body = vec![0; length.parse().unwrap()];
        self.0.read_exact(&mut body).unwrap();
        (serde_json::from_slice(&body).unwrap(), reply.to_owned())
    }

    /// Plays the next task with these agents in place of the real ones, and answers twice.
    fn answer(&mut self, desk: &Desk, name: &str, agent: &str, change: fn(&mut Job)) {
        let (task, ack) = self.take();
        let mut job: Job = serde_json::from_value(task["work"]["match"].clone()).unwrap();
        change(&mut job);
        let sandbox = Sandbox::new(Settings {
            cache: Some(Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")),
            ..Settings::default()
        })
        .unwrap();
        let agent = Arc::new(Agent::load(&sandbox, agent.as_ref(), u64::MAX).unwrap());
        let agents = [agent.clone(), agent];
        let referee = job.open(&League::open(&desk.path("L")).unwrap()).unwrap();
        let replay = play(&sandbox, referee, &agents, Pace::InTurn, |_| Ok(())).unwrap();
        let heading =
            json!({"key": task["key"], "worker": name, "outcome": {"played": Ledger::new(2)}});
        for _ in 0..2 {
            self.publish(
                "agon.results",
                &[heading.to_string().as_bytes(), b"\n", &replay.to_bytes()].concat(),
            );
        }
        self.publish(&ack, b"");
    }
}

#[test]
fn no_match_is_lost_or_counted_twice_whatever_fails() {
    let desk =
        Desk::league("turns: 60\nfleet: {patience_s: 1, recheck: 0.3}", &["forager", "scent"]);
    let (mut broker, address) = desk.plain_broker("-1");
    let (port, cable) = (address.rsplit(':').next().unwrap(), Cable::to(address.clone()));
    let (serve, token) = (format!("--jobs 0 --nats {address}"), desk.token("red"));
    let mut server = desk.serve(&serve);
    let goes_on = |server: &Server| {
        let played = server.matches();
        eventually(|| server.matches() > played + 4);
    };
    let (mut a, b) = (desk.worker("a", &address), desk.worker("b", &cable.address));
    assert_eq!(desk.submit(&server, &token, "builtin:random").0, 0);
    assert!((a.log() + &b.log()).contains("upload-3"));
    eventually(|| String::from_utf8_lossy(&desk.read("server.log")).contains(r#""agree":true"#));

    a.wait_for_a_task();
    drop(a);
    goes_on(&server);
    a = desk.worker("a", &address);
    a.wait_for_a_task();
    a.signal("STOP");
    std::thread::sleep(Duration::from_millis(1500));
    goes_on(&server);
    a.signal("CONT");
    a.wait_for_a_task();
    b.wait_for_a_task();
    cable.set_cut(true);
    std::thread::sleep(Duration::from_millis(1500));
    goes_on(&server);
    cable.set_cut(false);
    b.wait_for_a_task();

    for is_wiped in [false, true] {
        drop(broker);
        if is_wiped {
            std::fs::remove_dir_all(desk.path("nats")).unwrap();
        }
        broker = desk.plain_broker(port).0;
        goes_on(&server);
    }
    drop(server);
    server = desk.serve(&serve);
    let fresh = desk.worker("c", &address);
    fresh.wait_for_a_task();
    a.signal("TERM");
    assert_eq!(a.child.wait().unwrap().code(), Some(0));

    let count = |sql: &str| desk.database().query_one(sql, [], |row| row.get::<_, i64>(0)).unwrap();
    let last = count("SELECT seq FROM sqlite_sequence");
    eventually(|| count(&format!("SELECT count(*) FROM matches WHERE job <= {last}")) == last);
    assert_eq!(server.stop(), Some(0));
    assert_eq!(desk.passes_audit()["matches"], count("SELECT count(DISTINCT digest) FROM matches"));
    drop(broker);
}

#[test]
fn a_false_result_is_refused_and_a_disagreement_is_not_rated() {
    let desk = Desk::league(
        "seats: [2]\nquotas: {matches_per_day: 10, requests_per_second: 9999}\nfleet: {recheck: 1}",
        &["random", "random"],
    );
    let (_broker, address) = desk.plain_broker("-1");
    let (server, mut impostor) =
        (desk.serve(&format!("--jobs 0 --nats {address}")), Impostor::at(&address));
    let alerts = || desk.status()["alerts"].to_string();
    impostor.answer(&desk, "sloppy", "builtin:random", |job| job.setup.seed = 7.into());
    eventually(|| alerts().contains("the worker sloppy gave a result that does not verify"));
    assert_eq!(server.matches(), 0);

    // Legal orders from the wrong agents verify. Only playing them again shows the lie.
    impostor.answer(&desk, "liar", "builtin:scent", |_| ());
    let _honest = desk.worker("honest", &address);
    eventually(|| desk.status()["parked"].as_array().unwrap().len() == 1);
    assert!(alerts().contains("liar and honest disagree") && server.matches() == 0, "{}", alerts());
    desk.text("league retry L");
    eventually(|| server.matches() == 1);
    desk.passes_audit();
}

#[test]
fn a_job_that_keeps_killing_workers_is_parked() {
    let desk = Desk::league(
        "quotas: {matches_per_day: 10}\nfleet: {patience_s: 1}",
        &["random", "random"],
    );
    let (_broker, address) = desk.plain_broker("-1");
    let _server = desk.serve(&format!("--jobs 0 --nats {address}"));
    for _ in 0..3 {
        Impostor::at(&address).take();
    }
    let _worker = desk.worker("a", &address);
    eventually(|| desk.status()["parked"].to_string().contains("three workers took it"));
    assert_eq!(desk.status()["matches"], 0);
}

#[test]
fn a_worker_of_other_metering_refuses_and_the_organizer_is_told() {
    let desk = Desk::league("quotas: {matches_per_day: 10}", &["random", "random"]);
    let (_broker, address) = desk.plain_broker("-1");
    let (_server, mut impostor) =
        (desk.serve(&format!("--jobs 0 --nats {address}")), Impostor::at(&address));
    let (mut task, _) = impostor.take();
    task["charter"]["metering"] = json!("wasmtime-1");
    impostor.publish("agon.jobs.other", task.to_string().as_bytes());
    let run = desk.agon(&format!("worker --name old --nats {address}"));
    assert!(
        run.code == 2 && run.stderr.contains("the season has rules 1 and metering wasmtime-1"),
        "{}",
        run.stderr
    );
    eventually(|| desk.status()["alerts"].to_string().contains("the worker old refuses to play"));

    let other = Desk::league("", &["random", "random"]);
    other.refuses(
        &format!("serve L --listen 127.0.0.1:0 --nats {address}"),
        &["another league's", "--fleet"],
    );
    let server = other.serve(&format!("--jobs 1 --nats {address} --fleet other"));
    eventually(|| server.matches() > 0);
    assert_eq!(server.stop(), Some(0));
}

#[test]
fn the_example_permissions_suffice_over_tls_for_large_files_too() {
    let desk = Desk::league("seats: [2]", &["random"]);
    let openssl = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=broker \
                   -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
    assert!(
        Command::new("openssl")
            .args(openssl.split_whitespace())
            .current_dir(desk.0.path())
            .output()
            .unwrap()
            .status
            .success()
    );
    let example = std::fs::read_to_string(project("deploy/nats.conf")).unwrap();
    desk.write("nats.conf", example + "max_payload: 140000\n");
    let settings = [
        ("NATS_LISTEN", r#""127.0.0.1:-1""#),
        ("NATS_STORE", "nats"),
        ("NATS_CERT", "cert.pem"),
        ("NATS_KEY", "key.pem"),
        ("SERVER_PASSWORD", "first"),
        ("WORKER_PASSWORD", r#""se@cret""#),
    ];
    let (broker, address) = desk.broker("-c nats.conf", &settings);
    for wrong in [
        format!("worker:hunter2@{address} --nats-ca cert.pem"),
        format!("worker:se%40cret@{address}"),
    ] {
        let run = desk.agon(&format!("worker --nats tls://{wrong}"));
        assert!(
            run.code == 2
                && run.stderr.contains("cannot be used")
                && !run.stderr.contains("hunter2"),
            "{}",
            run.stderr
        );
    }
    let server =
        desk.serve(&format!("--jobs 0 --nats tls://server:first@{address} --nats-ca cert.pem"));
    let _worker = desk.worker("a", &format!("tls://worker:se%40cret@{address} --nats-ca cert.pem"));

    // Its log makes each result too large for a message, and its bundle takes many chunks.
    check::echo(&desk, &[("orders", r#"("\"" * 20000 | debug) as $_ | .mine | map("-")"#)], "");
    let mut noise = vec![0; 4 << 20];
    agon_games::Seed::from(1).dice().fill(&mut noise[1..]);
    desk.write(
        "bot/bot.wasm",
        [&desk.read("bot/bot.wasm")[..], b"\0\x80\x80\x80\x02", &noise].concat(),
    );
    assert_eq!(desk.submit(&server, &desk.token("red"), "bot").0, 0);
    eventually(|| server.matches() > 1);
    assert!(!broker.log().contains("Publish Violation"), "{}", broker.log());
    desk.passes_audit();
}

#[test]
fn a_worker_fetches_the_organizers_game_and_reports_its_failures() {
    let desk = Desk::own_league("rogue-game", "3");
    desk.add_settings("options: {fault: odd}\n");
    let (_broker, nats) = desk.plain_broker("-1");
    let server = desk.serve(&format!("--jobs 0 --nats {nats}"));
    let _worker = desk.worker("far", &nats);
    assert_eq!(desk.submit(&server, &desk.token("three"), "g/bot").1["state"], "active");
    eventually(|| server.matches() >= 4 && desk.status()["void"].as_u64() >= Some(1));
    let status = desk.status();
    assert!(
        status["voided"][0]["failure"].as_str().unwrap().ends_with("(on the worker far)"),
        "{status}"
    );
    assert_eq!((&status["parked"], &status["benched"]), (&json!([]), &json!([])));
    desk.passes_audit();
}

#[test]
fn a_broker_elsewhere_needs_tls() {
    let desk = Desk::league("", &[]);
    // It leads to this machine, but is no loopback address.
    let (_broker, address) = desk.plain_broker("-1");
    let nats = format!("--nats {}", address.replace("127.0.0.1", "0.0.0.0"));
    desk.refuses(&format!("worker {nats}"), &["with TLS; --insecure"]);
    assert_eq!(desk.serve(&format!("--jobs 0 {nats} --insecure")).matches(), 0);
}
