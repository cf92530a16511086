//! Every route in the API's own description, as each kind of caller.

use super::*;

/// Who gets through: a stranger, another owner, the owner, the organizer. `P` is a stranger unless
/// the league is members-only. What changes things comes last.
const ROUTES: &[(&str, &str)] = &[
    ("GET /health", "YYYY"),
    ("GET /metrics", "PYYY"),
    ("GET league", "PYYY"),
    ("GET game", "PYYY"),
    ("GET game/manual", "PYYY"),
    ("GET standings", "PYYY"),
    ("GET events", "PYYY"),
    ("GET entries/{id}", "PYYY"),
    ("GET matches", "PYYY"),
    ("GET matches/{id}", "PYYY"),
    ("GET matches/{id}/replay", "PYYY"),
    ("GET matches/{id}/seats/{seat}/log", "--YY"),
    ("GET me", "-YYY"),
    ("GET versions", "-YYY"),
    ("GET versions/{id}", "--YY"),
    ("GET versions/{id}/bundle", "--YY"),
    ("GET owners", "---Y"),
    ("GET status", "---Y"),
    ("GET final", "---Y"),
    ("GET series", "PYYY"),
    ("GET series/games", "PYYY"),
    ("GET series/games/{id}/rounds", "PYYY"),
    ("POST series/games/{id}/hidden", "---Y"),
    ("POST series/substitutions", "---Y"),
    ("POST owners", "YYYY"),
    ("POST tokens", "---Y"),
    ("POST invitations", "---Y"),
    ("POST retry", "---Y"),
    ("POST versions", "-YYY"),
    ("DELETE versions/{id}", "--YY"),
    ("POST final", "---Y"),
    ("DELETE tokens/{id}", "--YY"),
];

fn try_every_route(members_only: bool) {
    let desk =
        Desk::league(&format!("signup: open\npseudonyms: true\nmembers_only: {members_only}"), &[]);
    check::echo(
        &desk,
        &[("orders", r#"("a secret" | debug) as $_ | .mine | map("-")"#), ("x", ".secret")],
        "",
    );
    desk.text("league add L bot --owner true-name");
    desk.text("league add L builtin:random --owner other");
    desk.text("league run L --matches 1");
    let [owner, other, organizer] =
        ["true-name", "other", "boss --organizer"].map(|owner| desk.token(owner));
    let server = desk.serve("--jobs 0");
    let seat = column(&server.get("matches/1", &owner)["seats"], "entry")
        .iter()
        .position(|entry| **entry == 1)
        .unwrap();

    let api = server.get("openapi.json", "");
    let paths = api["paths"].as_object().unwrap().iter();
    let described = paths.flat_map(|(path, methods)| {
        methods.as_object().unwrap().keys().map(move |method| {
            format!("{} {}", method.to_uppercase(), path.trim_start_matches("/api/v1/"))
        })
    });
    let listed = ROUTES.iter().map(|route| route.0.to_owned());
    assert_eq!(std::collections::BTreeSet::from_iter(described), listed.collect());

    for (route, allowed) in ROUTES {
        eventually(|| server.get("status", &organizer)["testing"] == 0);
        let line = route.replace("{id}", "1").replace("{seat}", &seat.to_string());
        assert_eq!(server.send(&line, "agon_wrong", "").0, 401, "{route}");
        for (caller, (token, mark)) in
            ["", &other, &owner, &organizer].into_iter().zip(allowed.chars()).enumerate()
        {
            let body = match *route {
                "POST owners" => format!(r#"{{"name": "new-{caller}"}}"#),
                "POST series/games/{id}/hidden" => r#"{"round": 1, "seat": 0}"#.to_owned(),
                "POST series/substitutions" => {
                    r#"{"out": "a", "in": "b", "reason": "c"}"#.to_owned()
                }
                _ if route.starts_with("POST") => r#"{"owner": "new"}"#.to_owned(),
                _ => String::new(),
            };
            // Whoever gets through learns that this league has none.
            let is_lacking = route.contains("series") || *route == "GET game";
            let allowed = if is_lacking { 404..=404 } else { 200..=204 };
            let (status, answer) = server.send(&line, token, body);
            let expected = match (mark, caller) {
                ('Y', _) => allowed,
                ('P', _) if !members_only => allowed,
                (_, 0) => 401..=401,
                _ => 403..=403,
            };
            assert!(expected.contains(&status), "{route} as caller {caller}: {status} {answer}");
            let answer = answer.to_string();
            assert!(
                caller >= 2 || !answer.contains("secret") && !answer.contains("true-name"),
                "{route}: {answer}"
            );
        }
    }
    assert!(!desk.text("league export L").contains("true-name"));
    assert!(desk.text("league export L --real-names").contains("true-name"));
}

#[test]
fn in_a_public_league() {
    try_every_route(false);
}

#[test]
fn in_a_members_only_league() {
    try_every_route(true);
}
