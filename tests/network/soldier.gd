extends FlankActor

@export var rank := 0
@export var gun: Node

var title := ""
var greetings := []

@rpc("any_peer", "reliable")
func greet(text):
	greetings.append(text)
