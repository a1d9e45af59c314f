extends Node
## A client of `flank matchmaker`. It makes an account at first use, and keeps its token on disk.

const TIMEOUT_SECONDS := 8.0

## Such as `https://match.example.org`.
@export var url := ""
@export var player_name := "Player"
## Has a token for each URL.
@export var accounts_path := "user://matchmaker_accounts.json"

## What went wrong with the latest call, or nothing.
var last_error := ""

var _named := ""


## Calls a route as the player, and returns its answer. After a failure that is empty.
func ask(method: HTTPClient.Method, route: String, body: Dictionary = {}) -> Dictionary:
	var answer := await _send(method, route, body) if _accounts().has(url) else {"status": 401}
	if answer.status == HTTPClient.RESPONSE_UNAUTHORIZED:
		answer = await _send(HTTPClient.METHOD_POST, "/v1/players", {"name": player_name})
		if answer.get("token") is String:
			_keep(answer.token)
			answer = await _send(method, route, body)
	var has_failed: bool = answer.status < 200 or answer.status > 299
	last_error = str(answer.get("message", "the matchmaker does not answer")) if has_failed else ""
	return {} if has_failed else answer


## Tells it the player's name, if that has changed.
func introduce() -> void:
	if _named != url + player_name:
		_named = url + player_name
		await ask(HTTPClient.METHOD_PATCH, "/v1/players/me", {"name": player_name})


func _accounts() -> Dictionary:
	var json := JSON.new()
	var text := FileAccess.get_file_as_string(accounts_path)
	return json.data if json.parse(text) == OK and json.data is Dictionary else {}


func _keep(token: String) -> void:
	var accounts := _accounts().merged({url: token}, true)
	var file := FileAccess.open(accounts_path + ".tmp", FileAccess.WRITE)
	if file != null and file.store_string(JSON.stringify(accounts)):
		file.close()
		DirAccess.rename_absolute(accounts_path + ".tmp", accounts_path)


func _send(method: HTTPClient.Method, route: String, body: Dictionary) -> Dictionary:
	var address := RegEx.create_from_string("^https?://[\\w.\\-\\[\\]:]+(/\\S*)?$")
	if address.search(url) == null or not is_inside_tree():
		return {"status": 0, "message": "the address must be like https://match.example.org"}
	var request := HTTPRequest.new()
	request.timeout = TIMEOUT_SECONDS
	request.body_size_limit = 1 << 20
	request.max_redirects = 0
	add_child(request)
	var token := str(_accounts().get(url, ""))
	var headers := ["Content-Type: application/json", "Authorization: Bearer " + token]
	var text := JSON.stringify(body) if body else ""
	var reply := [FAILED, 0, [], PackedByteArray()]
	if request.request(url.trim_suffix("/") + route, headers, method, text) == OK:
		reply = await request.request_completed
	request.queue_free()
	var json := JSON.new()
	var is_json := json.parse(reply[3].get_string_from_utf8()) == OK and json.data is Dictionary
	return (json.data if is_json else {}).merged({"status": reply[1]}, true)
