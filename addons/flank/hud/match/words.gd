extends RefCounted
## What the words of a match's signals say to a player. Each text goes through `tr`.

const TEXTS: Dictionary[StringName, String] = {
	&"captured": "{goal} captured",
	&"moved": "The zone has moved",
	&"confirmed": "Kill confirmed",
	&"denied": "Kill denied",
	&"planted": "Bomb planted at {goal}",
	&"defused": "Bomb defused",
	&"exploded": "The bomb went off",
	&"escorted": "The hostage is on the move",
	&"rescued": "Hostage rescued",
	&"hostage-killed": "The hostage was killed",
	&"secured": "Area secured",
	&"hacked": "Terminal {goal} hacked",
	&"wave": "Wave {goal}",
	&"cleared": "Wave {goal} cleared",
	&"supplied": "Supplies taken",
	&"score": "Score limit reached",
	&"time": "Time ran out",
	&"overtime": "Decided in overtime",
	&"eliminated": "Nobody left standing",
	&"survived": "Every wave outlasted",
	&"completed": "The objectives are done",
	&"failed": "An objective has failed",
	&"rounds": "Decided by rounds",
	&"forfeit": "By forfeit",
	&"abandoned": "The other side has left",
	&"over-budget": "That costs too much",
	&"bad-loadout": "Take two different weapons, and one attachment for each slot",
	&"not-offered": "Your side cannot take that",
	&"taken": "An ally has that operator",
	&"no-reward": "You have earned no reward",
	&"no-surface": "Aim at the ground",
	&"locked": "The teams of this match are fixed",
	&"full": "There is no free seat",
}


static func of(word: StringName, goal := "") -> String:
	var text: String = TEXTS.get(word, String(word).replace("-", " ").capitalize())
	return TranslationServer.translate(text).format({"goal": goal}).replace("  ", " ")


static func clock(seconds: float) -> String:
	var whole := ceili(seconds)
	return "%d:%02d" % [floori(whole / 60.0), whole % 60] if seconds >= 0.0 else ""


## A player's own name, or the translation of one that the match gave.
static func name_of(player: FlankMatchPlayer) -> String:
	if player == null:
		return ""
	var is_given := player.kind in [FlankMatch.PLAYER_INVADER, FlankMatch.PLAYER_HOSTAGE]
	return (
		String(TranslationServer.translate(player.player_name)) if is_given else player.player_name
	)


static func team_name(game: FlankMatch, team: int) -> String:
	var rules := game.active_ruleset
	if rules.team_count == 0:
		for player in game.get_players():
			if player.team == team and not player.has_left:
				return player.player_name
	var side := game.get_side(team)
	if rules.objective == FlankRuleset.OBJECTIVE_WAVES:
		return TranslationServer.translate("Invaders" if team == 1 else "Survivors")
	if rules.has_sides() and game.phase != FlankMatch.PHASE_OVER:
		return TranslationServer.translate(
			"Attack" if side == FlankLoadout.FOR_ATTACK else "Defence"
		)
	return TranslationServer.translate("Team %d") % (team + 1)


## How a round or a match ended, for a player or with null for an onlooker.
static func verdict(game: FlankMatch, winner: int, player: FlankMatchPlayer) -> String:
	if winner < 0:
		return TranslationServer.translate("Draw")
	if player == null or player.team < 0:
		return TranslationServer.translate("%s wins") % team_name(game, winner)
	return TranslationServer.translate("Victory" if player.team == winner else "Defeat")
