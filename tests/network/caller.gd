extends Node
## Keeps each call that it gets, as its sender and its value.

var calls := []

@rpc("any_peer", "reliable")
func surely(value):
	calls.append([multiplayer.get_remote_sender_id(), value])


@rpc("any_peer", "unreliable_ordered", "call_remote", 2)
func lately(value):
	surely(value)
