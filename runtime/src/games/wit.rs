//! The types and functions of wit/game.wit, which has their comments.

use crate::sandbox::GameInstance;
use serde::Serialize;
use wasmtime::component::{ComponentType, Lift, Lower, TypedFunc};

#[derive(ComponentType, Lift)]
#[component(record)]
pub struct View {
    pub json: String,
    pub ids: Vec<u32>,
}

#[derive(ComponentType, Lift)]
#[component(record)]
pub struct Sample {
    pub name: String,
    pub views: Vec<View>,
}

#[derive(ComponentType, Lift)]
#[component(record)]
pub struct Description {
    pub name: String,
    pub version: u32,
    pub manual: String,
    #[component(name = "fewest-seats")]
    pub fewest_seats: u32,
    #[component(name = "most-seats")]
    pub most_seats: u32,
    pub repairs: u32,
    pub strikes: Option<u32>,
    #[component(name = "shuffles-seats")]
    pub shuffles_seats: bool,
    pub options: Vec<String>,
    #[component(name = "observation-schema")]
    pub observation_schema: String,
    #[component(name = "orders-schema")]
    pub orders_schema: String,
    pub samples: Vec<Sample>,
    pub cells: u32,
    pub moves: Vec<String>,
    pub events: Vec<String>,
}

#[derive(ComponentType, Lower)]
#[component(record)]
pub struct Setup {
    pub seed: Vec<u8>,
    pub names: Vec<String>,
    pub turns: Option<u32>,
    pub map: Option<String>,
    pub options: Vec<(String, String)>,
}

#[derive(ComponentType, Lift)]
#[component(record)]
pub struct Opening {
    pub turns: u32,
    pub cells: u32,
}

#[derive(ComponentType, Lift)]
#[component(record)]
pub struct Standing {
    #[component(name = "to-move")]
    pub to_move: bool,
    #[component(name = "is-out")]
    pub is_out: bool,
    pub score: i64,
    pub events: Vec<i64>,
}

#[derive(ComponentType, Lift)]
#[component(record)]
pub struct Ending {
    pub reason: String,
    pub scores: Vec<i64>,
    pub ranks: Vec<u32>,
}

#[derive(Clone, Copy, ComponentType, Lift, Serialize)]
#[component(variant)]
#[serde(rename_all = "snake_case")]
pub enum Colour {
    #[component(name = "seat")]
    Seat(u32),
    #[component(name = "ink")]
    Ink,
    #[component(name = "faint")]
    Faint,
    #[component(name = "rgb")]
    Rgb(u32),
}

macro_rules! drawn {
    ($($name:ident { $($field:ident: $type:ty),* })*) => {$(
        #[derive(ComponentType, Lift, Serialize)]
        #[component(record)]
        pub struct $name { $(pub $field: $type),* }
    )*};
}

drawn! {
    Point { x: f32, y: f32 }
    Rectangle { corner: Point, width: f32, height: f32, colour: Colour }
    Circle { centre: Point, radius: f32, colour: Colour }
    Line { points: Vec<Point>, width: f32, colour: Colour }
    Polygon { points: Vec<Point>, colour: Colour }
    Label { centre: Point, height: f32, text: String, colour: Colour }
    Picture { width: f32, height: f32, shapes: Vec<Shape>, caption: String }
}

#[derive(ComponentType, Lift, Serialize)]
#[component(variant)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Shape {
    #[component(name = "rectangle")]
    Rectangle(Rectangle),
    #[component(name = "circle")]
    Circle(Circle),
    #[component(name = "line")]
    Line(Line),
    #[component(name = "polygon")]
    Polygon(Polygon),
    #[component(name = "label")]
    Label(Label),
}

/// A function, with its name for messages.
pub type Function<P, R> = (&'static str, TypedFunc<P, R>);

macro_rules! functions {
    ($($field:ident $name:literal: $arguments:ty => $results:ty;)*) => {
        pub struct Functions { $(pub $field: Function<$arguments, $results>),* }

        impl Functions {
            pub fn of(instance: &mut GameInstance) -> Result<Functions, String> {
                Ok(Functions { $($field: ($name, instance.function($name)?)),* })
            }
        }
    };
}

functions! {
    describe "describe": () => (Description,);
    start "start": (Setup,) => (Result<Opening, String>,);
    standings "standings": () => (Vec<Standing>,);
    observe "observe": (u32,) => (View,);
    validate "validate": (u32, String) => (Result<String, Vec<String>>,);
    validate_alone "validate-alone": (String, String) => (Vec<String>,);
    fallback "fallback": (u32,) => (String,);
    random_orders "random-orders": (u32, u64) => (String,);
    advance "advance": (Vec<Option<String>>,) => ();
    outcome "outcome": () => (Option<Ending>,);
    state "state": () => (String,);
    frame "frame": (Option<u32>,) => (Picture,);
}
