extends BoxContainer
## A part of the lobby screen.

## Something for the player to read, or nothing.
signal noted(text: String)

var lobby: FlankLobby


## Passes on why the lobby has refused a call, if it has.
func tell(refusal: StringName) -> void:
	noted.emit("" if refusal.is_empty() else sentence(lobby.last_error))


static func sentence(text: String) -> String:
	return text.left(1).to_upper() + text.substr(1) + "."
