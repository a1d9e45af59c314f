//! Playing a tape again.

use flank_core::envelope::FileError;

use super::{CHECK_TICKS, Game, Keyframes, Tape, state};

/// The most states that are kept for rewinding.
const MOST_BOOKMARKS: u32 = 48;
/// The least ticks between two of them.
const BOOKMARK_TICKS: u32 = 250;

/// Plays a tape, forward and back.
pub struct Playback<G> {
    tape: Tape,
    keyframes: Keyframes,
    game: G,
    tick: u32,
    /// States that it has passed, in the order of their ticks. The first is the start.
    bookmarks: Vec<(u32, G)>,
    parted_at: Option<u32>,
}

impl<G: Game> Playback<G> {
    /// `game` is as the match was set up.
    pub fn new(mut game: G, tape: Tape) -> Result<Self, FileError> {
        if let Some(start) = tape.start() {
            state::load(&mut game, start)?;
        }
        let [tick, _] = tape.span();
        Ok(Self {
            tick,
            bookmarks: vec![(tick, game.clone())],
            keyframes: Keyframes::default(),
            tape,
            game,
            parted_at: None,
        })
    }

    /// Once it has parted from the recording, it goes on from each of these as it gets there.
    #[doc(hidden)]
    pub fn with_keyframes(self, keyframes: Keyframes) -> Self {
        Self { keyframes, ..self }
    }

    /// The game, as far as it has been played.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// How many ticks have run.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// What it plays.
    pub fn tape(&self) -> &Tape {
        &self.tape
    }

    /// The first compared tick, so far, whose hash is not the recorded one. The rules have changed since.
    pub fn parted_at(&self) -> Option<u32> {
        self.parted_at
    }

    /// Runs a tick. At the end it returns false.
    pub fn step(&mut self) -> bool {
        let [first, last] = self.tape.span();
        if self.tick >= last {
            return false;
        }
        self.game.step(&self.tape.bundle(self.tick));
        self.tick += 1;
        if self.tick.is_multiple_of(CHECK_TICKS) && self.parted_at.is_none() {
            let recorded = self.tape.hash_at(self.tick);
            if recorded.is_some_and(|hash| hash != state::state_hash(&self.game)) {
                self.parted_at = Some(self.tick);
            }
        }
        if self.parted_at.is_some()
            && let Some(keyframe) = self.keyframes.at(self.tick)
        {
            // A game that cannot read it, as when its own rule is missing, stays as it is and plays on.
            let _ = state::load(&mut self.game, keyframe);
        }
        let gap = ((last - first) / MOST_BOOKMARKS).max(BOOKMARK_TICKS);
        let place = self.bookmarks.partition_point(|(at, _)| *at <= self.tick);
        if self
            .bookmarks
            .iter()
            .all(|(at, _)| at.abs_diff(self.tick) >= gap)
        {
            self.bookmarks.insert(place, (self.tick, self.game.clone()));
        }
        true
    }

    /// Jumps to the last recorded state before a tick, if that shortens the way there. Call [`Playback::seek`] next.
    /// The ticks that it skips are not compared with the recording.
    pub fn skip_toward(&mut self, tick: u32) {
        let [first, last] = self.tape.span();
        let known = self.bookmarks.iter().map(|(at, _)| *at).chain([self.tick]);
        let nearest = known.filter(|at| *at <= tick).max().unwrap_or(first);
        if let Some((at, keyframe)) = self.keyframes.before(tick.min(last))
            && at > nearest
            && state::load(&mut self.game, keyframe).is_ok()
        {
            self.tick = at;
        }
    }

    /// Goes toward a tick, by at most so many steps. Returns whether it is there, or at the nearer end.
    pub fn seek(&mut self, tick: u32, most_steps: u32) -> bool {
        let [first, last] = self.tape.span();
        let tick = tick.clamp(first, last);
        if let Some((at, game)) = self
            .bookmarks
            .iter()
            .rfind(|(at, _)| *at <= tick)
            .filter(|(at, _)| tick < self.tick || *at > self.tick)
        {
            (self.tick, self.game) = (*at, game.clone());
        }
        for _ in 0..(tick - self.tick).min(most_steps) {
            self.step();
        }
        self.tick == tick
    }
}
