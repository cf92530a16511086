//! The games that are most worth watching.

use agon_runtime::Replay;
use agon_runtime::replay::Standing;

pub struct Loss {
    /// Counting from 1.
    pub game: usize,
    pub seat: usize,
    pub replay: Replay,
    /// Less is worse: by a forfeit, the ranks, the scores, and then how soon it was over.
    ease: (bool, i64, i64, u32),
}

pub struct Losses {
    worst: Vec<Loss>,
    room: usize,
}

impl Losses {
    pub fn keeping(room: usize) -> Losses {
        Losses { worst: Vec::new(), room }
    }

    pub fn consider(&mut self, game: usize, seat: usize, replay: &Replay, rival: &Standing) {
        let own = &replay.summary.seats[seat];
        let behind = rival.rank as i64 - own.rank as i64;
        let ease = (!own.forfeited, behind, own.score - rival.score, replay.summary.rounds);
        let place = self.worst.partition_point(|kept| kept.ease <= ease);
        if behind < 0 && place < self.room {
            self.worst.insert(place, Loss { game, seat, replay: replay.clone(), ease });
            self.worst.truncate(self.room);
        }
    }

    /// The worst first.
    pub fn into_worst(self) -> Vec<Loss> {
        self.worst
    }
}
