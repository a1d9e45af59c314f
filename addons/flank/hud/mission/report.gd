extends PanelContainer
## The tally at the end of a mission.


static func clock(seconds: float) -> String:
	return "%d:%02d" % [floori(roundf(seconds) / 60.0), roundi(seconds) % 60]


## `retry` says how to go on after a failure.
func fill(report: FlankMissionReport, retry: String) -> void:
	var rows: Dictionary[String, Variant] = {
		"Time": clock(report.seconds),
		"Kills": report.kills,
		"Accidents": report.accidents,
		"Times down": report.deaths,
		"Alarms": report.alarms,
		"Bodies found": report.bodies_found,
	}
	if report.waves > 0:
		rows["Waves"] = report.waves
	if report.optional_count > 0:
		rows["Optional objectives"] = "%d/%d" % [report.optional_done, report.optional_count]
	(%Outcome as Label).text = tr("Mission complete" if report.succeeded else "Mission failed")
	(%Names as Label).text = "\n".join(rows.keys().map(tr))
	(%Values as Label).text = "\n".join(
		rows.values().map(func(it: Variant) -> String: return str(it))
	)
	(%Footer as Label).text = tr("Rating %d of 5") % report.rating if report.succeeded else retry
