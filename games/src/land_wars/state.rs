//! The referee's view after a round, as `agon inspect` prints it.

use super::resolve::{Battle, Fortification};
use super::view::{Shown, show};
use super::war::War;
use super::{SEATS, passes_gate};
use crate::Provenance;
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Serialize)]
pub struct State<'a> {
    round: usize,
    slots: Vec<Provenance>,
    battles: &'a [Battle],
    fortifies: &'a [Fortification],
    standings: Vec<Value>,
    provisional: bool,
    board: Vec<Shown>,
}

pub fn state(war: &War, calls: Vec<Provenance>) -> State<'_> {
    let (round, last) = (war.rounds.len(), war.rounds.last());
    let slot = |(seat, mut call): (usize, Provenance)| {
        call.remove("orders");
        call.insert("turn".to_owned(), json!((round - 1) * SEATS + seat + 1));
        call.insert("sheet".to_owned(), json!(last.map(|round| &round.played[seat])));
        call
    };
    let (holdings, ranks, captures, coverage) =
        (war.board.holdings(), war.ranks(), war.captures(), war.coverage());
    let mut seats = Vec::from_iter(last.iter().flat_map(|_| 0..SEATS));
    seats.sort_by_key(|&seat| ranks[seat]);
    let standing = |seat: usize| {
        let held = holdings[seat];
        let mut place = json!({
            "seat": seat, "rank": ranks[seat], "cells": held.cells, "resources": held.resources,
            "troops": held.troops, "coverage": coverage[seat],
        });
        if war.is_over() {
            place["captures"] = json!(captures[seat]);
            place["draw"] = json!(war.draw()[seat]);
        }
        place
    };
    State {
        round,
        slots: calls.into_iter().enumerate().map(slot).collect(),
        battles: last.map_or(&[], |round| &round.battles),
        fortifies: last.map_or(&[], |round| &round.fortifies),
        standings: seats.into_iter().map(standing).collect(),
        provisional: !(war.is_over() && passes_gate(&coverage)),
        board: show(&war.board, |_| true),
    }
}
