//! The matchmaker's routes, and its limits on requests.

use serde_json::json;

use crate::studio::*;

#[test]
fn a_player_is_named_and_joins_and_leaves_a_party() {
    let studio = Studio::new();
    let matchmaker = studio.matchmaker(None, "");
    let (odd, ada, bo) = (
        "<b>'); DROP TABLE players; --",
        matchmaker.register(" Ada\n\u{202e}"),
        matchmaker.register("Bo"),
    );
    let renamed = matchmaker.call(
        "PATCH /v1/players/me",
        &bo,
        &json!({"name": odd}).to_string(),
    );
    assert_eq!(
        renamed,
        (
            200,
            json!({"id": 2, "name": odd, "trust": 70, "ratings": {}})
        )
    );
    let code = matchmaker.call("POST /v1/parties", &ada, "").1["code"].clone();
    let both = (200, json!({"code": code, "members": ["Ada", odd]}));
    assert_eq!(
        matchmaker.call(
            &format!("POST /v1/parties/{}/members", code.as_str().unwrap()),
            &bo,
            ""
        ),
        both
    );
    assert_eq!(matchmaker.call("GET /v1/party", &ada, ""), both);
    assert_eq!(
        matchmaker.call("DELETE /v1/party", &ada, ""),
        (200, json!({"code": null, "members": []}))
    );
    assert_eq!(
        matchmaker.call("GET /v1/party", &bo, "").1["members"],
        json!([odd])
    );
    assert_eq!(
        matchmaker.call("DELETE /v1/queue", &ada, ""),
        (200, json!({"state": "idle"}))
    );
}

#[test]
fn every_mistake_has_a_status_a_word_and_a_sentence() {
    let studio = Studio::new();
    let matchmaker = studio.matchmaker(None, "");
    let (token, long) = (
        matchmaker.register("Ada"),
        json!({"name": "a".repeat(1024)}).to_string(),
    );
    for (route, token, body, status, word) in [
        ("GET /v1/players/me", "unknown", "", 401, "unauthorized"),
        (
            "POST /v1/servers/heartbeat",
            &token,
            "",
            401,
            "unauthorized",
        ),
        ("POST /v1/players", "", "{", 400, "invalid"),
        ("POST /v1/players", "", r#"{"name": " "}"#, 400, "invalid"),
        ("POST /v1/players", "", &long, 413, "too-large"),
        ("POST /v1/queue", &token, r#"{"mode": 1}"#, 400, "invalid"),
        (
            "POST /v1/queue",
            &token,
            r#"{"mode": "duel", "region": "east"}"#,
            404,
            "no-mode",
        ),
        ("POST /v1/parties/NOPE/members", &token, "", 404, "no-party"),
        ("GET /v1/leaderboards/%ff", "", "", 400, "invalid"),
        ("PUT /v1/queue", &token, "", 405, "no-route"),
        ("GET /", "", "", 404, "no-route"),
    ] {
        let (answered, answer) = matchmaker.call(route, token, body);
        assert_eq!(
            (answered, &answer["error"]),
            (status, &json!(word)),
            "{route}"
        );
        assert!(answer["message"].as_str().unwrap().contains(' '));
    }
}

#[test]
fn a_flood_from_one_player_leaves_the_others_alone() {
    let studio = Studio::new();
    let matchmaker = studio.matchmaker(None, "requests_per_second = 100000");
    let [ada, bo] = ["Ada", "Bo"].map(|name| matchmaker.register(name));
    let refused = (0..2000).position(|_| matchmaker.call("GET /v1/queue", &ada, "").0 == 429);
    assert!(refused >= Some(40));
    assert_eq!(matchmaker.call("GET /v1/queue", &bo, "").0, 200);
}

#[test]
fn an_address_is_limited_and_only_a_proxy_that_is_trusted_can_name_another() {
    let studio = Studio::new();
    for (behind_proxy, statuses) in [(false, [200, 429, 429]), (true, [200, 429, 200])] {
        let matchmaker = studio.matchmaker(
            None,
            &format!(
                "new_players_per_hour = 1\nrequests_per_second = 5\nbehind_proxy = {behind_proxy}"
            ),
        );
        let register = |from| {
            request(
                "POST",
                &format!("{}/v1/players", matchmaker.url),
                &[("X-Forwarded-For", from)],
                r#"{"name": "A"}"#,
            )
        };
        assert_eq!(
            ["127.0.0.2", "127.0.0.9, 127.0.0.2", "127.0.0.3"]
                .map(|from| register(from).unwrap().0),
            statuses
        );
        assert!((0..2000).any(|_| matchmaker.call("GET /v1/modes", "", "").0 == 429));
    }
}
