extends Node
## A client of `flank matchmaker`. It makes an account at first use, and keeps its token on disk.
##
## A token is the only proof of an account, so none is ever thrown away.

## A call of [method create_account] has ended, well or not.
signal registration_ended

const TIMEOUT_SECONDS := 8.0
const REFUSED := "the matchmaker does not know your account"
const UNREADABLE := "the file with your account cannot be read"

## Such as `https://match.example.org`. Plain `http://` is only for this computer.
@export var url := ""
@export var player_name := "Player"
## Has a token for each URL.
@export var accounts_path := "user://matchmaker_accounts.json"

## What went wrong with the latest call, or nothing.
var last_error := ""
## Whether the account has been refused, or cannot be read. Then offer [method create_account].
var is_locked_out := false

var _named := ""
var _is_registering := false


## Calls a route as the player, and returns its answer. After a failure that is empty.
func ask(method: HTTPClient.Method, route: String, body: Dictionary = {}) -> Dictionary:
	while _is_registering:
		await registration_ended
	var site := url
	if _is_file_unreadable():
		is_locked_out = true
		last_error = UNREADABLE
		return {}
	if not has_account() and not await create_account():
		return {}
	var answer := await _send(site, _token_for(site), method, route, body)
	if answer.status == HTTPClient.RESPONSE_UNAUTHORIZED:
		is_locked_out = true
		answer.message = REFUSED
	var has_failed := _note_outcome(answer)
	# Some routes take any token, but this one does not.
	if not has_failed and route.begins_with("/v1/players/me"):
		is_locked_out = false
	return {} if has_failed else answer


## Tells it the player's name, if that has changed.
func introduce() -> void:
	var wanted := url + player_name
	if _named != wanted:
		_named = wanted
		if (await ask(HTTPClient.METHOD_PATCH, "/v1/players/me", {"name": player_name})).is_empty():
			_named = ""


## Whether a token is stored for [member url].
func has_account() -> bool:
	return not _token_for(url).is_empty()


## Switches to a new account, and returns whether that worked. An earlier token stays on disk.
func create_account() -> bool:
	if _is_registering:
		await registration_ended
		return last_error.is_empty()
	_is_registering = true
	var site := url
	var answer := await _send(
		site, "", HTTPClient.METHOD_POST, "/v1/players", {"name": player_name}
	)
	if not _note_outcome(answer):
		last_error = _adopt(site, answer.get("token"))
	is_locked_out = is_locked_out and not last_error.is_empty()
	var has_worked := last_error.is_empty()
	_is_registering = false
	registration_ended.emit()
	return has_worked


## Sets [member last_error], and returns whether the call has failed.
func _note_outcome(answer: Dictionary) -> bool:
	var has_failed: bool = answer.status < 200 or answer.status > 299
	last_error = str(answer.get("message", "the matchmaker does not answer")) if has_failed else ""
	return has_failed


## Stores a new token. Returns why it could not, or nothing.
func _adopt(site: String, token: Variant) -> String:
	if token is not String or token == "":
		return "the matchmaker gave no account"
	var stamp := ".%d" % (Time.get_unix_time_from_system() * 1000.0)
	if _is_file_unreadable() and DirAccess.rename_absolute(accounts_path, accounts_path + stamp):
		return UNREADABLE
	var changes := {site: token}
	if _accounts().has(site):
		changes["replaced%s %s" % [stamp, site]] = _accounts()[site]
	_keep(changes)
	return "" if _token_for(site) == token else "your new account cannot be stored"


## An account also follows its matchmaker from plain HTTP to HTTPS on the same host.
func _token_for(site: String) -> String:
	var accounts := _accounts()
	var bare := site.trim_suffix("/")
	var keys: Array = [site, bare, bare + "/"]
	if site.begins_with("https://"):
		for key: String in accounts:
			if key.begins_with("http://") and _host_of(key) == _host_of(site):
				keys.append(key)
	for key: String in keys:
		if accounts.has(key):
			return str(accounts[key])
	return ""


func _is_file_unreadable() -> bool:
	return FileAccess.file_exists(accounts_path) and _read_file() is not Dictionary


func _read_file() -> Variant:
	var json := JSON.new()
	return json.data if json.parse(FileAccess.get_file_as_string(accounts_path)) == OK else null


func _accounts() -> Dictionary:
	var stored: Variant = _read_file()
	return stored if stored is Dictionary else {}


func _keep(changes: Dictionary) -> void:
	var accounts := _accounts().merged(changes, true)
	FlankSaves.write_file(accounts_path, JSON.stringify(accounts).to_utf8_buffer(), true)


## It is empty if that is no URL.
static func _host_of(site: String) -> String:
	var pattern := r"^https?://([\w.\-]+|\[[\w.:]+\])(:\d+)?(/\S*)?$"
	var found := RegEx.create_from_string(pattern).search(site)
	return found.get_string(1).to_lower() if found != null else ""


static func _is_loopback(host: String) -> bool:
	return (
		host in ["localhost", "[::1]"] or (host.begins_with("127.") and host.is_valid_ip_address())
	)


func _send(
	site: String, token: String, method: HTTPClient.Method, route: String, body: Dictionary
) -> Dictionary:
	var host := _host_of(site)
	if host and site.begins_with("http://") and not _is_loopback(host):
		return {"status": 0, "message": "your account would travel unencrypted: use https://"}
	if host.is_empty() or not is_inside_tree():
		return {"status": 0, "message": "the address must be like https://match.example.org"}
	var request := HTTPRequest.new()
	request.timeout = TIMEOUT_SECONDS
	request.body_size_limit = 1 << 20
	request.max_redirects = 0
	add_child(request)
	var headers := ["Content-Type: application/json", "Authorization: Bearer " + token]
	var text := JSON.stringify(body) if body else ""
	var reply := [FAILED, 0, [], PackedByteArray()]
	if request.request(site.trim_suffix("/") + route, headers, method, text) == OK:
		reply = await request.request_completed
	request.queue_free()
	var json := JSON.new()
	var is_json := json.parse(reply[3].get_string_from_utf8()) == OK and json.data is Dictionary
	return (json.data if is_json else {}).merged({"status": reply[1]}, true)
