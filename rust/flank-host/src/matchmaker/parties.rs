//! Players who queue together. Parties are not stored, and end with the process.

use std::collections::HashMap;
use std::time::Duration;

use super::Refusal;
use crate::protocol::PlayerId;

const MEMBERS: usize = 16;
const ROOM: usize = 50_000;
/// A party ends when none of its members has asked about it or the queue for this long.
const SILENCE: Duration = Duration::from_secs(2 * 3600);
/// Without the letters that are mistaken for digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

struct Party {
    /// The first leads.
    members: Vec<PlayerId>,
    heard: Duration,
}

#[derive(Default)]
pub struct Parties {
    by_code: HashMap<String, Party>,
    codes: HashMap<PlayerId, String>,
}

impl Parties {
    /// The code and the members of a player's party, which is thereby heard from.
    pub fn of(&mut self, player: PlayerId, now: Duration) -> Option<(&str, &[PlayerId])> {
        let code = self.codes.get(&player)?;
        let party = self.by_code.get_mut(code)?;
        party.heard = now;
        Some((code, &party.members))
    }

    pub fn found(&mut self, leader: PlayerId, now: Duration) -> Result<(), Refusal> {
        if self.by_code.len() >= ROOM {
            return Err(Refusal::full("parties"));
        }
        let code = loop {
            let bytes = flank_online::random::<8>().map_err(Refusal::internal)?;
            let code: String = bytes
                .iter()
                .map(|byte| char::from(ALPHABET[usize::from(byte % 32)]))
                .collect();
            if !self.by_code.contains_key(&code) {
                break code;
            }
        };
        self.leave(leader);
        self.codes.insert(leader, code.clone());
        self.by_code.insert(
            code,
            Party {
                members: vec![leader],
                heard: now,
            },
        );
        Ok(())
    }

    /// Returns the party's leader, unless the player was in it already.
    pub fn join(&mut self, player: PlayerId, typed: &str) -> Result<Option<PlayerId>, Refusal> {
        let code = typed
            .trim()
            .to_ascii_uppercase()
            .replace('O', "0")
            .replace(['I', 'L'], "1");
        let party = self
            .by_code
            .get_mut(&code)
            .ok_or_else(|| Refusal::new(404, "no-party", "no party has that code"))?;
        if party.members.contains(&player) {
            return Ok(None);
        }
        if party.members.len() >= MEMBERS {
            return Err(Refusal::new(
                409,
                "party-full",
                format!("a party has at most {MEMBERS} members"),
            ));
        }
        party.members.push(player);
        let leader = party.members[0];
        self.leave(player);
        self.codes.insert(player, code);
        Ok(Some(leader))
    }

    /// Returns whether the player was in one.
    pub fn leave(&mut self, player: PlayerId) -> bool {
        let Some(code) = self.codes.remove(&player) else {
            return false;
        };
        if let Some(party) = self.by_code.get_mut(&code) {
            party.members.retain(|member| *member != player);
            if party.members.is_empty() {
                self.by_code.remove(&code);
            }
        }
        true
    }

    pub fn drop_silent(&mut self, now: Duration) {
        for (_, party) in self
            .by_code
            .extract_if(|_, party| now > party.heard + SILENCE)
        {
            party
                .members
                .iter()
                .for_each(|member| _ = self.codes.remove(member));
        }
    }
}
