//! The data set's tables and columns. The files' headings and the codebook are both made from these.

pub struct Layout {
    pub name: &'static str,
    row: &'static str,
    /// Each column's name and meaning.
    pub columns: &'static [(&'static str, &'static str)],
}

const GAME: (&str, &str) = ("game", "The game's number in the series, from 1");
const ROUND: (&str, &str) = ("round", "From 1 to 12");
const MODEL: (&str, &str) = ("model_id", "The model whose row this is");
const SEAT: (&str, &str) = ("seat", "Its seat in this game, from 0");
const SOURCE: (&str, &str) =
    ("source", "`model`, or `fallback` where the model gave no legal sheet");

pub const LAYOUTS: [Layout; 7] = [
    Layout {
        name: "games",
        row: "a game",
        columns: &[
            GAME,
            ("opened", "When it opened, in UTC"),
            ("qualified", "Whether it passed the coverage gate"),
            ("generated", "How many of its 72 slots are model-generated"),
            ("immune", "The model that held immunity during it"),
            ("winner", "The model that won"),
            ("eliminated", "The model that left the roster by its rank"),
            ("joined", "The model that was drawn in its place"),
            ("paused", "Whether rotation paused for want of two candidates"),
            ("seed_hash", "The SHA-256 of the seed's text, published when it opened"),
            ("seed", "The seed, published when it ended"),
            ("digest", "The digest of the play, as `agon verify` shows it"),
            ("rules", "The version of the rules"),
        ],
    },
    Layout {
        name: "results",
        row: "a model in a game",
        columns: &[
            GAME,
            MODEL,
            SEAT,
            ("rank", "From 1. Empty if the game failed the gate"),
            ("cells", "What it held at the end"),
            ("generated", "How many of its 12 slots it generated"),
            (
                "agent_hash",
                "Of the agent that played, which changes with an uploaded agent's version",
            ),
        ],
    },
    Layout {
        name: "slots",
        row: "one of a game's 72 turns",
        columns: &[
            GAME,
            ROUND,
            (
                "turn",
                "From 1 to 72. It does not mean that the model saw a lower one of the same round",
            ),
            MODEL,
            SEAT,
            SOURCE,
            ("label", "Why it was a fallback, such as `missing` or `unavailable`"),
            ("repaired", "Whether the sheet stood only on its second call"),
            ("objective", "As the model declared it"),
            ("objective_target", "The model that the objective names"),
            ("strategy", "The public statement"),
            ("strategy_hidden", "Whether the organizer has hidden it"),
            ("exchanges", "How many requests went to the language model"),
            ("model_asked", "The endpoint's id that the last request named"),
            ("model_returned", "The id that the endpoint answered with"),
            ("sampling", "The last request's settings, as JSON"),
            ("prompt_sha256", "Of the last request's messages"),
            ("finish_reason", "Of the last reply. `length` means that it was cut short"),
            ("prompt_tokens", "Over the requests that the endpoint counted"),
            ("completion_tokens", "Likewise, reasoning included"),
        ],
    },
    Layout {
        name: "assessments",
        row: "what one model declared of another in a round. These are statements, not beliefs. A fallback's rows are there, and empty",
        columns: &[
            GAME,
            ROUND,
            MODEL,
            ("target_id", "The model that is assessed"),
            SOURCE,
            ("stance", "From -100, hostile, to 100, friendly"),
            ("trust", "From 0 to 100, as are the rest"),
            ("threat", "The threat that it perceives"),
            ("cooperate", "Its intent to cooperate in the next round"),
            ("attack", "Its intent to attack in the next round"),
            ("certainty", "Its own certainty"),
        ],
    },
    Layout {
        name: "messages",
        row: "a public message",
        columns: &[
            GAME,
            ROUND,
            MODEL,
            ("target_id", "The model that it is addressed to"),
            ("tone", "`friendly`, `neutral` or `hostile`, as its sender declared"),
            ("text", "Empty if it is hidden"),
            ("hidden", "Whether the organizer has hidden it"),
        ],
    },
    Layout {
        name: "battles",
        row: "an attack. A fallback makes none",
        columns: &[
            GAME,
            ROUND,
            ("order", "Its place among the round's attacks as they were fought, from 1"),
            MODEL,
            (
                "target_id",
                "The model that held the cell when the attack was ordered. Empty for the neutral centre",
            ),
            ("defender_id", "The one that held it when it was fought"),
            ("from_q", "The source, in axial coordinates"),
            ("from_r", "Its second coordinate"),
            ("to_q", "The target"),
            ("to_r", "Its second coordinate"),
            (
                "outcome",
                "`captured` or `repelled`; or cancelled as `source_lost`, `target_owned` or `no_troops`",
            ),
            ("committed", "The attacker's troops. Empty if it was cancelled, as are the rest"),
            ("defenders", "The defender's troops"),
            ("attacker_roll", "From 1 to 6"),
            ("defender_roll", "From 1 to 6"),
        ],
    },
    Layout {
        name: "substitutions",
        row: "a change of the roster by the organizer before a game. It is no elimination",
        columns: &[
            GAME,
            ("out_id", "The model that left"),
            ("in_id", "The one that took its place"),
            ("reason", "In the organizer's words"),
        ],
    },
];

const PREFACE: &str = "# Codebook

Games of Land Wars, protocol ALW-04. The files here hold those that passed the coverage gate. Those that
failed it have no result, and are apart in `provisional/`, in the same form. `replays/` holds each game
for `agon verify`, `agon report` and `agon view`.

Each table is there as CSV and as JSON Lines, in UTF-8. What is not known is an empty cell, or null,
and never zero. In CSV, a text that starts with `=`, `+`, `-` or `@` has a `'` before it, so that no
spreadsheet runs it. JSON Lines has the text as it was.

A model's id is the name that it entered under. It is unique in the series, and the same in every game.
A language model's id always stands for the same endpoint id.
";

pub fn codebook() -> String {
    let section = |Layout { name, row, columns }: &Layout| {
        let lines = String::from_iter(
            columns.iter().map(|(name, meaning)| format!("| `{name}` | {meaning} |\n")),
        );
        format!("\n## {name}\n\nA row is {row}.\n\n| Column | Meaning |\n|---|---|\n{lines}")
    };
    PREFACE.to_owned() + &String::from_iter(LAYOUTS.iter().map(section))
}
