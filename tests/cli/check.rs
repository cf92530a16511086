//! Admission. The rogue answers with its inputs, so each manifest here is a whole agent.

use crate::*;
use agon_runtime::{Agent, Compiler, Error, Sandbox, Settings};

const STAY: &str = r#".mine | map("-")"#;

fn report(desk: &Desk, arguments: &str) -> Value {
    let run = desk.agon(&format!("check {arguments} --json"));
    let report: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    assert_eq!(run.code, i32::from(report["admitted"] != true));
    report
}

/// Those of the problems, and of the warnings.
pub fn codes(desk: &Desk, arguments: &str) -> (Vec<String>, Vec<String>) {
    let report = report(desk, arguments);
    let codes = |list: &str| {
        let findings = report[list].as_array().unwrap().iter();
        findings.map(|finding| finding["code"].as_str().unwrap().to_owned()).collect()
    };
    (codes("problems"), codes("warnings"))
}

/// An agent whose outputs are these adapters' values. `more` is further lines of `outputs`.
pub fn echo(desk: &Desk, adapters: &[(&str, &str)], more: &str) {
    let input = |(name, jq): &(&str, &str)| format!("  {name}:\n    adapter: |\n      {jq}\n");
    let inputs = String::from_iter(adapters.iter().map(input));
    desk.bot("rogue", &format!("inputs:\n{inputs}outputs:\n  orders: {{}}\n  found: {{}}\n{more}"));
}

#[test]
fn every_built_in_agent_is_admitted_without_a_warning() {
    let desk = Desk::new();
    for name in ["random", "forager", "raider", "scent", "turtle", "expander", "diplomat", "llm=m"]
    {
        assert_eq!(codes(&desk, &format!("builtin:{name}")), (vec![], vec![]), "{name}");
    }
    let report = report(&desk, "builtin:scent");
    let limits = report["headroom"].as_array().unwrap().iter().map(|room| &room["limit"]);
    assert!(limits.eq(&["size", "fuel", "deadline", "ram", "memory"]));
    let prices = [0, 1].map(|end| report["memory"][end]["bytes"].clone());
    assert_eq!(prices, [4 * 16 * 16, 4 * 256 * 256]);
}

#[test]
fn all_problems_are_listed_at_once_with_their_places() {
    let desk = Desk::new();
    desk.bot("random", "nmae: x\ninputs:\n  a: {adapter: .mine |}\n  b: {adapter: lenght, tensr: x}\n  c: {adapter: .foods}\norders: .orders\n");
    let imports = r#"(import "a:b/c" (instance (export "f" (func)))) (import "d:e/f" (instance (export "f" (func))))"#;
    let padding = "x".repeat(600 << 10);
    desk.write(
        "bot/bot.wasm",
        wat::parse_str(format!(r#"(component {imports} (@custom "p" "{padding}"))"#)).unwrap(),
    );
    let (problems, warnings) = codes(&desk, "bot --class feather");
    assert_eq!(problems, ["manifest", "manifest", "size", "adapter", "adapter", "import"]);
    assert_eq!(warnings, ["unknown_key"]);
    let report = report(&desk, "bot");
    assert_eq!(report["problems"][1]["place"], "bot/agent.yaml:8:24");
    assert_eq!(report["warnings"][0]["place"], "bot/agent.yaml:9:17");
    assert!(report["problems"][4]["cause"].as_str().unwrap().contains("`a:b/c`, `d:e/f`"));
}

#[test]
fn faults_that_an_opening_hides_are_found_and_can_be_called_again() {
    let desk = Desk::new();
    for (orders, code, place) in [
        (r#".mine[:500] | map("-")"#, "illegal_orders", "a late game with about 600 ants"),
        (
            r#"(.hills[0][0] | floor) as $_ | .mine | map("-")"#,
            "adapter_error",
            "no food, foe or hill",
        ),
        (r#"select(.size[0] < 200) | .mine | map("-")"#, "adapter_error", "256x256"),
        (r#"select(all(.foes[]; .[2] < 9)) | .mine | map("-")"#, "adapter_error", "90x110"),
    ] {
        echo(&desk, &[("orders", orders)], "");
        let problem = &report(&desk, "bot --positions failed")["problems"][0];
        assert!(
            problem["code"] == code && problem["place"].as_str().unwrap().contains(place),
            "{problem}"
        );
        let call = desk.json(&format!("call bot --obs failed/1-{code}.json"));
        assert_eq!(call["cause"], problem["cause"]);
    }
}

#[test]
fn what_can_go_wrong_with_memory() {
    let desk = Desk::new();
    for (jq, class, problems, warnings) in [
        // Too large for the smallest board alone, and then for the largest alone.
        (r#".memory // "x" * 6000"#, "middle", &["memory_too_large"][..], &[][..]),
        (r#".memory // "x" * (.size[0] * .size[1] * 5)"#, "middle", &["memory_too_large"], &[]),
        (r#"if .memory then .memory.turn else 1 end"#, "open", &["memory_round_trip"], &[]),
        (
            r#"(.memory // "") | .[:200] + "x" * 5200 | .[:5200]"#,
            "middle",
            &[],
            &["little_headroom"],
        ),
        (r#"(.memory // "") + "x" * 900"#, "open", &[], &["memory_grows"]),
        ("7", "open", &[], &["memory_unread"]),
    ] {
        echo(&desk, &[("orders", STAY), ("memory", jq)], "  memory: {}\n");
        let (found, warned) = codes(&desk, &format!("bot --class {class}"));
        let warned = Vec::from_iter(warned.into_iter().filter(|code| code != "unknown_key"));
        assert!(found == problems && warned == warnings, "{jq}: {found:?} {warned:?}");
    }
    echo(&desk, &[("orders", STAY), ("seen", ".memory")], "  memory: {}\n  seen: {}\n");
    assert_eq!(codes(&desk, "bot").1, ["memory_unwritten"]);
    echo(&desk, &[("orders", STAY), ("memory", ".memory")], "");
    assert_eq!(codes(&desk, "bot").1, ["undeclared_output", "unknown_key"]);
}

#[test]
fn only_keys_that_nothing_sends_are_warned_of() {
    let desk = Desk::new();
    for (jq, unknown) in [
        (
            r#"[.fod, .water.rel, $obs.rle, ."turn", .["score"]]"#,
            &["fod", "rel", "rle", "turn", "score"][..],
        ),
        (r#"{a: 1.5e3, "b": .vis.rle} | [.a, .b, ".c", $limits.turn_ms] # .d"#, &[]),
        ("[.water | to_entries[] | .key, .value]", &[]),
    ] {
        echo(&desk, &[("orders", STAY), ("extra", jq)], "  extra: {}\n");
        let report = report(&desk, "bot");
        let keys = report["warnings"].as_array().unwrap().iter();
        let keys = Vec::from_iter(
            keys.map(|warning| warning["cause"].as_str().unwrap().split('`').nth(1).unwrap()),
        );
        assert_eq!(keys, unknown);
    }
}

#[test]
fn a_turn_must_fit_its_deadline_twice() {
    let desk = Desk::new();
    let work = r#"(if .size[0] == 16 then reduce range(100000) as $i (0; . + 1) else 0 end) as $_ | .mine | map("-")"#;
    echo(&desk, &[("orders", work)], "");
    // Machines differ in pace, so the deadline is found: any between one turn and two will do.
    let refusals = (0..40)
        .map(|step| codes(&desk, &format!("bot --deadline-ms {}", 1.3_f64.powi(step).ceil())).0);
    let refusals = Vec::from_iter(refusals.take_while(|problems| !problems.is_empty()).flatten());
    assert!(
        refusals[0] == "timeout" && refusals.contains(&"deadline_margin".to_owned()),
        "{refusals:?}"
    );
}

#[test]
fn the_compiler_is_stopped_at_its_caps() {
    let desk = Desk::new();
    desk.bot("runner-engine", "");
    let usual = Compiler::new(vec![env!("CARGO_BIN_EXE_agon").into(), "compiler".into()]);
    let load = |compiler| {
        let settings = Settings { cache: None, compiler: Some(compiler), ..Settings::default() };
        Agent::load(&Sandbox::new(settings).unwrap(), &desk.path("bot"), u64::MAX).err().unwrap()
    };
    let slow = load(Compiler { cpu_seconds: 1, ..usual.clone() });
    assert!(
        matches!(&slow, Error::Input(problem) if problem.cause.contains("over 1 s of CPU")),
        "{slow}"
    );
    let large = load(Compiler { ram: 30 << 20, ..usual.clone() });
    assert!(
        matches!(&large, Error::Input(problem) if problem.cause.contains("over 30.0 MiB")),
        "{large}"
    );
    let absent = load(Compiler::new(vec![desk.path("gone").into()]));
    assert!(matches!(absent, Error::Host(_)), "{absent}");
}
