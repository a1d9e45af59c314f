extends RefCounted
## Puts a mission into words.

const Draft := preload("draft.gd")

const HAZARDS: Array[String] = ["its fire crosses the other squad's", "a friend is in its fire"]
const REASONS: Dictionary[String, String] = {
	"no-charges": "it has no charge for that",
	"no-door": "there is no way in here",
	"no-path": "it cannot get there",
	"no-room": "that is in no room",
	"not-open": "the way in will not open",
}


static func hazard(event: FlankMissionEvent) -> String:
	return _about(event, HAZARDS[event.state])


static func stuck(event: FlankMissionEvent) -> String:
	return _about(event, REASONS.get(event.text, event.text.replace("-", " ")))


## What each squad is at.
static func progress(mission: FlankMission, draft: Draft) -> String:
	if (
		mission.get_waypoint(0) >= draft.steps(0).size()
		and mission.get_waypoint(1) >= draft.steps(1).size()
	):
		return "The plan is over, and the job is not. Lead, or pause and add waypoints."
	var parts := PackedStringArray()
	for squad in Draft.SQUADS.size():
		var at := mission.get_waypoint(squad)
		var steps := draft.steps(squad)
		var doing := Draft.caption(steps[at]) if at < steps.size() else "Done"
		parts.append("%s: %s" % [Draft.SQUADS[squad], doing])
	return "      ".join(parts)


static func headline(mission: FlankMission, is_paused: bool) -> String:
	var title: String = ["PLAN", "GO", "CLEARED", "FAILED"][mission.status + 1]
	if is_paused:
		title = "PAUSED"
	if mission.is_rehearsing:
		title = "REHEARSAL" if title == "GO" else "REHEARSAL: " + title
	return title if mission.status < 0 else "%s  %.1f s" % [title, mission.seconds]


static func _about(event: FlankMissionEvent, problem: String) -> String:
	return "%s waypoint %d: %s" % [Draft.SQUADS[event.squad], event.waypoint + 1, problem]
