extends Node
## Turns a lobby's members into the players of an RTS match, and starts it once all have joined.

## How long the host waits for those who have not come.
const PATIENCE := 15.0

var _lobby: FlankLobby
var _lockstep: FlankLockstep
var _setup: FlankBattleSetup
var _factions: Array[StringName]
## The owner is the first, since the host is the first person of a setup.
var _members: Array[FlankLobbyMember]
var _awaited := 0


func _init(
	lobby: FlankLobby, lockstep: FlankLockstep, setup: FlankBattleSetup, factions: Array[StringName]
) -> void:
	_lobby = lobby
	_lockstep = lockstep
	_setup = setup
	_factions = factions


func _ready() -> void:
	for member in _lobby.members:
		_members.insert(0 if member.is_owner else _members.size(), member)
	_setup.players = _sides()
	_setup.random_seed = randi()
	_lockstep.setup = _setup
	_lockstep.player_name = _lobby.local_member.player_name
	if not _lobby.local_member.is_owner:
		_lockstep.join_as(
			_members.find_custom(func(member: FlankLobbyMember) -> bool: return member.is_local)
		)
		return
	_lockstep.host()
	_lockstep.player_joined.connect(_on_player_joined)
	get_tree().create_timer(PATIENCE if _awaited > 0 else 0.0).timeout.connect(
		_lockstep.start_match
	)


## The computer plays for the stand-ins of a pretend Steam.
func _sides() -> Array[FlankBattlePlayer]:
	var sides: Array[FlankBattlePlayer] = []
	for member in _members:
		var side := FlankBattlePlayer.new()
		var faction := StringName(member.data.get("faction", ""))
		side.faction = faction if faction in _factions else _factions[0]
		if "stand_in" in member.data:
			side.control = FlankBattlePlayer.CONTROL_COMPUTER
		elif not member.is_owner:
			_awaited += 1
		sides.append(side)
	return sides


func _on_player_joined(_event: FlankBattleEvent) -> void:
	_awaited -= 1
	if _awaited == 0:
		_lockstep.start_match()
