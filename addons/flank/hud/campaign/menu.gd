extends Control
## Begins, continues, hosts and joins a campaign, and sums up one that is finished.

const Report := preload("../mission/report.gd")

const MODES: Array[String] = ["Story", "Marathon", "Endurance", "This week's slate"]
const ABOUT: Array[String] = [
	"The missions in turn. What you do in one decides where you go next.",
	"Every mission in one run, against one clock.",
	"Endless waves, and supplies that dwindle.",
	"The same missions and modifiers for everyone, until Monday.",
]

## Where a host listens. `*` lets in other machines.
@export var bind_address := "*"

var _campaign: FlankCampaign
var _modifier_count := 0
## The saves to try after one that is damaged.
var _earlier := PackedStringArray()

@onready var _mode: OptionButton = %Mode
@onready var _difficulty: OptionButton = %Difficulty
@onready var _continue: Button = %Continue
@onready var _status: Label = %Status


## The title of a FlankChapter or a FlankDifficulty, or else its name.
static func title_of(resource: Resource) -> String:
	var title: String = resource.get(&"title")
	if title.is_empty() and resource is FlankChapter:
		title = (
			ResourceUID.ensure_path(resource.get(&"scene")).get_file().get_basename().capitalize()
		)
	elif title.is_empty():
		title = str(resource.get(&"difficulty_name")).capitalize()
	return resource.tr(title)


func setup(campaign: FlankCampaign, title: String) -> void:
	_campaign = campaign
	%Title.text = title
	MODES.map(_mode.add_item)
	for difficulty: FlankDifficulty in campaign.difficulties.filter(is_instance_valid):
		_difficulty.add_item(title_of(difficulty))
		_difficulty.set_item_metadata(-1, difficulty)
		if difficulty == campaign.difficulty:
			_difficulty.select(_difficulty.item_count - 1)
	_difficulty.visible = _difficulty.item_count > 1
	%Draw.visible = not campaign.modifiers.is_empty()
	%Draw.button_pressed = campaign.modifier_count > 0
	_modifier_count = campaign.modifier_count if campaign.modifier_count > 0 else 2
	%Draw.text = tr_n("Draw %d modifier", "Draw %d modifiers", _modifier_count) % _modifier_count
	campaign.stopped.connect(_refresh.unbind(1))
	campaign.finished.connect(_refresh.unbind(1))
	visibility_changed.connect(_take_focus)
	_refresh()
	_take_focus()


func _process(_delta: float) -> void:
	if _campaign != null and visible:
		var is_online := multiplayer.multiplayer_peer is not OfflineMultiplayerPeer
		%Choices.visible = _campaign.can_decide
		%Connect.visible = not is_online
		%Disconnect.visible = is_online
		%Party.text = _party() if is_online else ""


## Continues the run of the chosen mode, or begins one if there is none.
func play() -> void:
	(_continue if _continue.visible else %New as Button).pressed.emit()


func _take_focus() -> void:
	if visible:
		(_continue if _continue.visible else %New as Button).grab_focus()


func _party() -> String:
	if not _campaign.can_decide:
		return tr("Waiting for the host")
	var count := multiplayer.get_peers().size()
	return tr("Friends here: %d. Others can join at any time.") % count


func _refresh() -> void:
	_earlier.clear()
	_continue.text = tr("Continue the last run")
	_continue.visible = _campaign.can_resume(_mode.selected)
	%About.text = ABOUT[_mode.selected]
	_status.text = _summary() if _campaign.is_finished else _sentence(_campaign.last_error)


func _sentence(text: String) -> String:
	return text.left(1).to_upper() + text.substr(1) + "." if text else ""


func _summary() -> String:
	var lines := PackedStringArray(
		[tr("Time is up." if _campaign.seconds_left == 0.0 else "The run is over.")]
	)
	var reports := _campaign.get_reports()
	for index in reports.size():
		var report := reports[index]
		var result := tr("Rating %d of 5") % report.rating
		if _campaign.mode == FlankCampaign.MODE_ENDURANCE:
			result = tr("Wave %d") % report.waves
		var mission := tr(_campaign.get_played()[index].capitalize())
		lines.append("%s    %s    %s" % [mission, Report.clock(report.seconds), result])
	lines.append(tr("In all %s") % Report.clock(_campaign.seconds))
	return "\n".join(lines)


func _on_new_pressed() -> void:
	_campaign.modifier_count = _modifier_count if (%Draw as Button).button_pressed else 0
	if _difficulty.selected >= 0:
		_campaign.difficulty = _difficulty.get_selected_metadata()
	_campaign.start(_mode.selected)
	_status.text = _sentence(_campaign.last_error)


func _on_continue_pressed() -> void:
	var slots := _campaign.get_saves(_mode.selected) if _earlier.is_empty() else _earlier
	var error := _campaign.resume(_mode.selected, slots[0] if slots else "")
	_earlier = slots.slice(1) if error != OK else PackedStringArray()
	_continue.text = tr("Continue from an earlier save") if _earlier else _continue.text
	_status.text = _sentence(_campaign.last_error)


func _on_host_pressed() -> void:
	_campaign.bind_address = bind_address
	_report(_campaign.host(), tr("Port %d cannot be opened.") % _campaign.port)


func _on_join_pressed() -> void:
	var address := (%Address as LineEdit).text.strip_edges()
	_report(_campaign.join(address if address else "127.0.0.1"), tr("That address is unknown."))


func _report(error: Error, problem: String) -> void:
	_status.text = "" if error == OK else problem
