extends PanelContainer
## The tally at the end of a mission.


## `retry` says how to go on after a failure.
func fill(report: FlankMissionReport, retry: String) -> void:
	var seconds := roundi(report.seconds)
	var rows: Dictionary[String, Variant] = {
		"Time": "%d:%02d" % [floori(seconds / 60.0), seconds % 60],
		"Kills": report.kills,
		"Accidents": report.accidents,
		"Times down": report.deaths,
		"Alarms": report.alarms,
		"Bodies found": report.bodies_found,
	}
	if report.optional_count > 0:
		rows["Optional objectives"] = "%d/%d" % [report.optional_done, report.optional_count]
	(%Outcome as Label).text = tr("Mission complete" if report.succeeded else "Mission failed")
	(%Names as Label).text = "\n".join(rows.keys().map(tr))
	(%Values as Label).text = "\n".join(
		rows.values().map(func(it: Variant) -> String: return str(it))
	)
	(%Footer as Label).text = tr("Rating %d of 5") % report.rating if report.succeeded else retry
