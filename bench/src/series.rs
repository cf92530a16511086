//! The export and the report of a long series against those of a short one.

use crate::arena::{Arena, seconds};
use crate::report::Report;
use crate::timing::medians;
use anyhow::Result;
use std::fs;

pub fn measure(_: &Arena, report: &mut Report) -> Result<()> {
    let folder = tempfile::tempdir_in("target")?;
    let (folder, kinds) = (folder.path(), ["turtle", "expander", "diplomat"]);
    let agon = |line: &str| seconds(folder, line, None);
    agon("league init long --game land-wars")?;
    for (number, kind) in kinds.iter().cycle().take(9).enumerate() {
        let manifest = fs::read_to_string(format!("manifests/land-wars/{kind}.yaml"))?;
        // This folder is as deep as the manifest's own, so its path to the component holds.
        fs::write(
            folder.join("agent.yaml"),
            manifest.replace(&format!("name: {kind}"), &format!("name: {kind}-{number}")),
        )?;
        agon("league add long agent.yaml --owner lab")?;
    }
    agon("league run long --matches 100")?;
    agon("league backup long --out backup").and_then(|_| agon("league restore backup short"))?;
    report.note(format_args!(
        "playing a scripted game takes {:.0} ms",
        agon("league run long --matches 1000")? * 1e3 / 900.0
    ));

    let both = |name: &str| {
        let export = agon(&format!("league export {name} --out data"))?;
        let replays = fs::read_dir(folder.join("data/replays"))?
            .flatten()
            .map(|file| format!(" data/replays/{}", file.file_name().display()));
        let report = agon(&format!("report{}", String::from_iter(replays)))?;
        fs::remove_dir_all(folder.join("data"))?;
        anyhow::Ok([export, report])
    };
    let [short_export, short_report, long_export, long_report] = medians(3, || {
        let ([a, b], [c, d]) = (both("short")?, both("long")?);
        Ok([a, b, c, d])
    })?;
    for (what, short, long) in
        [("export", short_export, long_export), ("report", short_report, long_report)]
    {
        report.at_most(format_args!("the {what}, 1,000 games to 100"), long / short, "x", 12.0);
        report.note(format_args!("{long:.2} s and {short:.2} s of wall time"));
    }
    Ok(())
}
