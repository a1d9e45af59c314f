//! What outlasts the process, in SQLite. A call that has returned is on disk.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use rusqlite::{Connection, OptionalExtension, Result, Row, params};
use skillratings::weng_lin::WengLinRating;

use super::fleet::Sitting;
use super::ratings::{FIRST_TRUST, NEWCOMER};
use crate::protocol::{MatchId, PlayerId};

/// Tells this database from another program's.
const APPLICATION: i32 = i32::from_be_bytes(*b"FLNK");

/// Each brings a database up one version. The list only grows at its end.
const MIGRATIONS: [&str; 1] = ["
    CREATE TABLE players (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        token_hash BLOB NOT NULL UNIQUE,
        name TEXT NOT NULL,
        trust INTEGER NOT NULL
    ) STRICT;
    CREATE TABLE ratings (
        player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
        mode TEXT NOT NULL,
        rating REAL NOT NULL,
        uncertainty REAL NOT NULL,
        matches INTEGER NOT NULL,
        PRIMARY KEY (player, mode)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX leaders ON ratings (mode, rating DESC);
    CREATE TABLE matches (
        id INTEGER PRIMARY KEY,
        server_key TEXT NOT NULL,
        run INTEGER NOT NULL,
        join_code TEXT NOT NULL,
        level TEXT NOT NULL,
        mode TEXT NOT NULL,
        teams INTEGER NOT NULL,
        expires INTEGER NOT NULL,
        is_settled INTEGER NOT NULL DEFAULT 0
    ) STRICT;
    CREATE INDEX expiries ON matches (expires);
    CREATE TABLE places (
        match_id INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
        player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
        team INTEGER NOT NULL,
        is_held INTEGER NOT NULL DEFAULT 1,
        PRIMARY KEY (match_id, player)
    ) STRICT, WITHOUT ROWID;
"];

/// What a result does to one player.
pub struct Settlement {
    pub player: PlayerId,
    pub trust_change: i64,
    pub rating: Option<WengLinRating>,
}

/// A mode or a player's name, with a rating and the matches behind it.
pub type Standing = (String, f64, u32);

fn standing(row: &Row) -> Result<Standing> {
    row.try_into()
}

/// Keeps other matchmakers off a database until the file is closed, which a crash does too.
///
/// It is a file of its own, because a lock on the database would keep backups out as well.
fn lock(database: &Path) -> anyhow::Result<File> {
    let path = database.canonicalize()?.with_added_extension("lock");
    let failure = || format!("cannot lock {}", path.display());
    let file = File::create(&path).with_context(failure)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => bail!("another matchmaker is using it"),
        Err(TryLockError::Error(error)) => Err(error).with_context(failure),
    }
}

pub struct Store {
    base: Connection,
    _lock: File,
}

impl Store {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        let mut base = Connection::open(path)?;
        let number = |query| base.query_row(query, [], |row| row.get::<_, i32>(0));
        let is_new = number("SELECT count(*) FROM sqlite_schema")? == 0;
        ensure!(
            is_new || number("PRAGMA application_id")? == APPLICATION,
            "it is another program's database"
        );
        let version = number("PRAGMA user_version")? as usize;
        let latest = MIGRATIONS.len();
        ensure!(
            version <= latest,
            "it has schema version {version}, and this Flank reads up to version {latest}"
        );
        let _lock = lock(path)?;
        base.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON")?;
        let change = base.transaction()?;
        MIGRATIONS[version..]
            .iter()
            .try_for_each(|migration| change.execute_batch(migration))?;
        change.execute_batch(&format!(
            "PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {latest}"
        ))?;
        change.commit()?;
        base.set_prepared_statement_cache_capacity(32);
        Ok(Self { base, _lock })
    }

    pub fn count_players(&self) -> Result<u32> {
        self.base
            .query_row("SELECT count(*) FROM players", [], |row| row.get(0))
    }

    pub fn add_player(&self, token_hash: [u8; 32], name: &str) -> Result<PlayerId> {
        self.base
            .prepare_cached("INSERT INTO players (token_hash, name, trust) VALUES (?, ?, ?)")?
            .insert(params![token_hash, name, FIRST_TRUST])
    }

    pub fn find_player(&self, token_hash: [u8; 32]) -> Result<Option<PlayerId>> {
        self.base
            .prepare_cached("SELECT id FROM players WHERE token_hash = ?")?
            .query_row([token_hash], |row| row.get(0))
            .optional()
    }

    /// The name and the trust.
    pub fn player(&self, id: PlayerId) -> Result<(String, i64)> {
        self.base
            .prepare_cached("SELECT name, trust FROM players WHERE id = ?")?
            .query_row([id], |row| row.try_into())
    }

    pub fn rename(&self, id: PlayerId, name: &str) -> Result<()> {
        self.base
            .execute(
                "UPDATE players SET name = ? WHERE id = ?",
                params![name, id],
            )
            .map(drop)
    }

    pub fn rating(&self, id: PlayerId, mode: &str) -> Result<WengLinRating> {
        let pair: Option<(f64, f64)> = self
            .base
            .prepare_cached(
                "SELECT rating, uncertainty FROM ratings WHERE player = ? AND mode = ?",
            )?
            .query_row(params![id, mode], |row| row.try_into())
            .optional()?;
        Ok(
            pair.map_or(NEWCOMER, |(rating, uncertainty)| WengLinRating {
                rating,
                uncertainty,
            }),
        )
    }

    pub fn standings(&self, id: PlayerId) -> Result<Vec<Standing>> {
        self.base
            .prepare_cached("SELECT mode, rating, matches FROM ratings WHERE player = ?")?
            .query_map([id], standing)?
            .collect()
    }

    pub fn leaders(&self, mode: &str, most: u32) -> Result<Vec<Standing>> {
        self.base
            .prepare_cached(
                "SELECT name, rating, matches FROM ratings JOIN players ON id = player
                 WHERE mode = ? ORDER BY rating DESC, player LIMIT ?",
            )?
            .query_map(params![mode, most], standing)?
            .collect()
    }

    pub fn add_matches(&mut self, sittings: &[Sitting]) -> Result<()> {
        let change = self.base.transaction()?;
        for Sitting {
            id,
            run,
            join_code,
            level,
            mode,
            teams,
            expires,
            places,
        } in sittings
        {
            change
                .prepare_cached("INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0)")?
                .execute(params![
                    id,
                    run.0,
                    run.1,
                    join_code,
                    level,
                    mode,
                    teams,
                    expires.as_secs()
                ])?;
            for (player, team) in places {
                change
                    .prepare_cached("INSERT INTO places VALUES (?, ?, ?, 1)")?
                    .execute(params![id, player, team])?;
            }
        }
        change.commit()
    }

    /// A match and whether it is settled. It has all its places, or only those that players still hold.
    pub fn sitting(&self, id: MatchId, only_held: bool) -> Result<Option<(Sitting, bool)>> {
        let places = self
            .base
            .prepare_cached("SELECT player, team FROM places WHERE match_id = ? AND is_held >= ?")?
            .query_map(params![id.cast_signed(), only_held], |row| row.try_into())?
            .collect::<Result<_>>()?;
        let read = |row: &Row| {
            let sitting = Sitting {
                id,
                run: (row.get("server_key")?, row.get("run")?),
                join_code: row.get("join_code")?,
                level: row.get("level")?,
                mode: row.get("mode")?,
                teams: row.get("teams")?,
                expires: Duration::from_secs(row.get("expires")?),
                places,
            };
            Ok((sitting, row.get("is_settled")?))
        };
        self.base
            .prepare_cached("SELECT * FROM matches WHERE id = ?")?
            .query_row([id.cast_signed()], read)
            .optional()
    }

    /// The matches in which players still hold places.
    pub fn running(&self) -> Result<Vec<MatchId>> {
        self.base
            .prepare("SELECT DISTINCT match_id FROM places WHERE is_held")?
            .query_map([], |row| row.get(0))?
            .collect()
    }

    pub fn give_up(&self, id: MatchId, player: PlayerId) -> Result<()> {
        self.base
            .execute(
                "UPDATE places SET is_held = 0 WHERE match_id = ? AND player = ?",
                params![id, player],
            )
            .map(drop)
    }

    pub fn release(&mut self, ids: &[MatchId]) -> Result<()> {
        let change = self.base.transaction()?;
        for id in ids {
            change.execute("UPDATE places SET is_held = 0 WHERE match_id = ?", [id])?;
        }
        change.commit()
    }

    /// All of it happens, or none.
    pub fn settle(&mut self, sitting: &Sitting, settlements: &[Settlement]) -> Result<()> {
        let change = self.base.transaction()?;
        change.execute(
            "UPDATE matches SET is_settled = 1 WHERE id = ?",
            [sitting.id],
        )?;
        change.execute("DELETE FROM places WHERE match_id = ?", [sitting.id])?;
        for Settlement {
            player,
            trust_change,
            rating,
        } in settlements
        {
            change
                .prepare_cached(
                    "UPDATE players SET trust = max(0, min(100, trust + ?)) WHERE id = ?",
                )?
                .execute([trust_change, player])?;
            if let Some(WengLinRating {
                rating,
                uncertainty,
            }) = rating
            {
                change
                    .prepare_cached(
                        "INSERT INTO ratings VALUES (?1, ?2, ?3, ?4, 1)
                         ON CONFLICT DO UPDATE SET rating = ?3, uncertainty = ?4, matches = matches + 1",
                    )?
                    .execute(params![player, sitting.mode, rating, uncertainty])?;
            }
        }
        change.commit()
    }

    pub fn forget_matches(&self, expired_before: Duration) -> Result<()> {
        self.base
            .execute(
                "DELETE FROM matches WHERE expires < ?",
                [expired_before.as_secs()],
            )
            .map(drop)
    }
}
