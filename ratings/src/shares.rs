//! Fair shares of CPU time between owners, so that a slow agent plays less often and stalls nobody.

/// How many usual matches' worth an owner may be ahead of the usual owner, or save up.
const SLACK: f64 = 20.0;
/// Agents whose matches cost within this factor are of a kind.
const ALIKE: f64 = 4.0;
/// In seconds. No seat is taken to cost less.
const LEAST_COST: f64 = 0.001;

#[derive(Clone, Copy, Debug, Default)]
struct Account {
    /// In seconds, with what its matches under way are expected to take.
    used: f64,
    /// Of its seat in its recent matches. Unknown until one has ended.
    cost: Option<f64>,
    under_way: u32,
}

/// By owner, counting from 0.
#[derive(Clone, Debug, Default)]
pub struct Shares {
    accounts: Vec<Account>,
    /// The median owner's.
    usual_use: f64,
    usual_cost: f64,
}

impl Shares {
    /// Takes stock of the owners who have an entry.
    pub fn review(&mut self, owners: &[usize]) {
        let newcomer = Account { used: self.usual_use, ..Account::default() };
        let needed = owners.iter().max().map_or(0, |last| last + 1);
        self.accounts.resize(needed.max(self.accounts.len()), newcomer);
        let accounts = || owners.iter().map(|&owner| self.accounts[owner]);
        self.usual_use = median(accounts().map(|account| account.used).collect());
        self.usual_cost = median(accounts().filter_map(|account| account.cost).collect());
        for &owner in owners {
            let used = &mut self.accounts[owner].used;
            *used = used.max(self.usual_use - SLACK * self.usual_cost);
        }
    }

    /// A new version may cost anything.
    pub fn forget_cost(&mut self, owner: usize) {
        self.accounts.get_mut(owner).into_iter().for_each(|account| account.cost = None);
    }

    /// Returns what was charged ahead, for [`Shares::end`].
    pub fn begin(&mut self, owner: usize) -> f64 {
        let account = &mut self.accounts[owner];
        let expected = account.cost.unwrap_or(0.0);
        (account.used, account.under_way) = (account.used + expected, account.under_way + 1);
        expected
    }

    /// `took` is `None` for a match that failed.
    pub fn end(&mut self, owner: usize, charged: f64, took: Option<f64>) {
        let (account, took) = (&mut self.accounts[owner], took.map(|took| took.max(LEAST_COST)));
        account.used += took.unwrap_or(0.0) - charged;
        account.under_way -= 1;
        if let Some(took) = took {
            account.cost = Some(account.cost.map_or(took, |cost| 0.75 * cost + 0.25 * took));
        }
    }

    /// How far an owner is past its share.
    fn debt(&self, owner: usize) -> f64 {
        self.accounts[owner].used - self.usual_use - SLACK * self.usual_cost
    }

    /// An owner that is slow, or may be, holds one core at a time.
    pub fn is_occupied(&self, owner: usize) -> bool {
        let Account { cost, under_way, .. } = self.accounts[owner];
        under_way > 0 && cost.is_none_or(|cost| cost > SLACK * self.usual_cost)
    }

    /// Who is to play first when nobody is due.
    pub fn last_resort(&self, a: usize, b: usize) -> std::cmp::Ordering {
        self.is_occupied(a).cmp(&self.is_occupied(b)).then(self.debt(a).total_cmp(&self.debt(b)))
    }

    pub fn is_untried(&self, owner: usize) -> bool {
        self.accounts[owner].cost.is_none()
    }

    pub fn is_due(&self, owner: usize) -> bool {
        self.debt(owner) <= 0.0 && !self.is_occupied(owner)
    }

    /// Slow agents would never be due at once, so one may borrow a match to meet its own kind.
    pub fn may_join(&self, owner: usize, first: usize) -> bool {
        let [own, theirs] = [owner, first].map(|owner| self.accounts[owner].cost.unwrap_or(0.0));
        let credit = if own <= ALIKE * theirs { own } else { 0.0 };
        self.debt(owner) <= credit && !self.is_occupied(owner)
    }
}

/// The lower one.
fn median(mut values: Vec<f64>) -> f64 {
    match values.len() {
        0 => 0.0,
        count => *values.select_nth_unstable_by((count - 1) / 2, f64::total_cmp).1,
    }
}
