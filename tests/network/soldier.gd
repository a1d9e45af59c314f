extends FlankActor

var title := ""
var greetings := []

@rpc("any_peer", "reliable")
func greet(text):
	greetings.append(text)
