//! When games open.

use super::Host;
use crate::runner::Goal;
use crate::store::Sql;
use crate::{Error, Result};
use agon_games::land_wars::ROUNDS;
use agon_runtime::manifest::Located;
use jiff::tz::TimeZone;
use jiff::{Timestamp, civil};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    schedule: Schedule,
    /// The time of day at which a game opens. Omitted: 06:00.
    starts: Option<Located<String>>,
    /// From 1 to 115. Omitted: 30.
    round_minutes: Option<Located<u32>>,
    /// Games until an eliminated model is back in the pool. Omitted: never.
    pub return_after: Option<u32>,
    /// For the whole series. No game begins that could pass it.
    pub token_budget: u64,
    /// Whether contestants' uploads may use the models.
    pub uploads_may_ask: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Schedule {
    Daily,
    /// As fast as possible.
    Continuous,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            schedule: Schedule::Daily,
            starts: None,
            round_minutes: None,
            return_after: None,
            token_budget: 50_000_000,
            uploads_may_ask: false,
        }
    }
}

impl Settings {
    /// The place, the cause and the help.
    pub(crate) fn check(&self) -> Result<(), (Located<()>, &'static str, &'static str)> {
        if let Some(starts) = self.starts.as_ref().filter(|_| self.time_of_day().is_none()) {
            return Err((
                starts.beside(()),
                "this is no time of day",
                "write one such as \"06:00\" or \"18:30\"",
            ));
        }
        // A game must fit into the day that loses an hour.
        match &self.round_minutes {
            Some(minutes) if !(1..=115).contains(&**minutes) => Err((
                minutes.beside(()),
                "a day's rounds cannot be this long",
                "give from 1 to 115 minutes",
            )),
            _ => Ok(()),
        }
    }

    fn time_of_day(&self) -> Option<civil::Time> {
        format!("{:0>5}", self.starts.as_ref().map_or("06:00", |starts| starts.trim())).parse().ok()
    }

    pub(super) fn round_ms(&self) -> i64 {
        60_000 * self.round_minutes.as_ref().map_or(30, |minutes| i64::from(**minutes))
    }

    /// The first opening after a moment. Where the clocks skip that time, it is as much later.
    fn opening_after(&self, zone: &TimeZone, moment: i64) -> Result<i64, jiff::Error> {
        let mut day = zone.to_datetime(Timestamp::from_millisecond(moment)?).date();
        loop {
            let opening = day
                .to_datetime(self.time_of_day().unwrap_or_default())
                .to_zoned_datetime(zone.clone())?;
            match opening.timestamp().as_millisecond() {
                opening if opening > moment => return Ok(opening),
                _ => day = day.tomorrow()?,
            }
        }
    }
}

impl Host<'_> {
    /// When the next game opens, or `None` for at once and with no schedule.
    ///
    /// A game that was planned is played however late the server comes up within its hours. A day
    /// that passed wholly has no game.
    pub(super) fn plan(&self) -> Result<Option<i64>> {
        let (league, settings, now) = (self.league, self.league.config.series(), self.league.now());
        let (dates, zone) =
            (&league.config.dates, league.config.dates.zone.clone().unwrap_or(TimeZone::UTC));
        if self.goal != Goal::Serve {
            return Ok(None);
        } else if settings.schedule == Schedule::Continuous {
            return Ok(dates.opens.filter(|&opens| now < opens));
        }
        let sql = "SELECT next_opens, standstill IS NULL, (SELECT opened FROM games ORDER BY number DESC LIMIT 1) FROM season";
        let (planned, is_running, last): (Option<i64>, bool, Option<i64>) =
            league.db.read(|db| db.row(sql, []))?.unwrap_or_default();
        let reach = if is_running && planned.or(last).is_some() { ROUNDS as i64 } else { 1 };
        let earliest = [
            Some(now - reach * settings.round_ms()),
            last,
            planned.map(|planned| planned.min(now) - 1),
            dates.opens.map(|opens| opens - 1),
        ];
        let opens = settings
            .opening_after(&zone, earliest.into_iter().flatten().max().unwrap_or(now))
            .map_err(Error::host)?;
        if planned != Some(opens) {
            league.db.write(|db| {
                db.run("UPDATE season SET next_opens = ?, roster = roster + 1", [opens])
            })?;
        }
        Ok(Some(opens))
    }
}

#[test]
fn games_open_by_the_wall_clock_through_daylight_saving() {
    let read = |text: &str| {
        agon_runtime::yaml::Source { name: String::new(), text: text.into() }
            .parse::<Settings>()
            .unwrap()
    };
    let openings = |settings: &str, from: &str| {
        let (settings, zone) = (read(settings), TimeZone::get("America/New_York").unwrap());
        let first = from.parse::<Timestamp>().unwrap().as_millisecond();
        let days =
            std::iter::successors(Some(first), |&last| settings.opening_after(&zone, last).ok());
        Vec::from_iter(days.skip(1).take(3).map(|opens| crate::show_time(opens)[5..16].to_owned()))
    };
    assert_eq!(openings("{}", "2030-03-09T00:00Z"), ["03-09T11:00", "03-10T10:00", "03-11T10:00"]);
    assert_eq!(
        openings("starts: '2:30'", "2030-03-09T00:00Z"),
        ["03-09T07:30", "03-10T07:30", "03-11T06:30"]
    );
    assert_eq!(
        openings("starts: '01:30'", "2030-11-02T00:00Z"),
        ["11-02T05:30", "11-03T05:30", "11-04T06:30"]
    );
}
