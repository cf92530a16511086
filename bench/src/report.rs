//! A line for each figure, against its target.

use std::fmt::Display;

#[derive(Default)]
pub struct Report {
    pub missed: usize,
}

impl Report {
    pub fn at_most(&mut self, what: impl Display, figure: f64, unit: &str, target: f64) {
        self.judge(what, figure, unit, figure <= target, format!("at most {target}{unit}"));
    }

    pub fn at_least(&mut self, what: impl Display, figure: f64, unit: &str, target: f64) {
        self.judge(what, figure, unit, figure >= target, format!("at least {target}{unit}"));
    }

    fn judge(&mut self, what: impl Display, figure: f64, unit: &str, met: bool, target: String) {
        self.missed += usize::from(!met);
        println!("  {:6} {what}: {figure:.2}{unit} ({target})", if met { "met" } else { "MISSED" });
    }

    pub fn note(&self, text: impl Display) {
        println!("         {text}");
    }
}
