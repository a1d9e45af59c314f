extends "online_case.gd"

const Matchmaker := preload("res://addons/flank/lobby/matchmaker.gd")
const HttpStub := preload("http_stub.gd")
const QUEUE := preload("res://addons/flank/lobby/queue.tscn")
const FOLDER := "user://test_matchmaker_client"
const ACCOUNTS := FOLDER + "/accounts.json"
const ME := "/v1/players/me"

## The tokens that the stub accepts.
var _tokens := []
var _made := 0
var _stub := HttpStub.new()


func _enter_tree():
	DirAccess.make_dir_recursive_absolute(FOLDER)
	_stub.answer = _answer
	add_child(_stub)


func _exit_tree():
	for file in DirAccess.get_files_at(FOLDER):
		DirAccess.remove_absolute(FOLDER.path_join(file))


func test_a_refused_token_is_kept_and_works_again_later():
	var client := _client(_stub.url)
	equal(await _whoami(client), "token1")
	_tokens.clear()
	equal(await _whoami(client), "")
	check("account" in client.last_error, client.last_error)
	_tokens.append("token1")
	equal([await _whoami(_client(_stub.url)), _made], ["token1", 1])


func test_the_screen_offers_a_new_account_and_the_old_token_stays_in_the_file():
	_store({_stub.url: "forgotten"})
	var page := QUEUE.instantiate()
	page.lobby = steam_lobby("Ada")
	add_child(page)
	page.matchmaker.accounts_path = ACCOUNTS
	page.get_node("%Address").text = _stub.url
	var button: Button = page.get_node("%NewAccount")
	check(not button.visible)
	await page.refresh()
	check(button.visible)
	button.pressed.emit()
	await until(func(): return not button.visible)
	equal(await _whoami(page.matchmaker), "token1")
	check("forgotten" in FileAccess.get_file_as_string(ACCOUNTS))


func test_two_first_calls_at_once_make_one_account():
	var client := _client(_stub.url)
	client.introduce()
	equal([await _whoami(client), _made], ["token1", 1])


func test_a_damaged_file_of_accounts_is_never_written_over():
	var damaged := '{"https://match.invalid": "precious'
	FileAccess.open(ACCOUNTS, FileAccess.WRITE).store_string(damaged)
	var client := _client(_stub.url)
	equal([await _whoami(client), FileAccess.get_file_as_string(ACCOUNTS)], ["", damaged])
	check(await client.create_account())
	equal(await _whoami(client), "token1")
	var read := func(file): return FileAccess.get_file_as_string(FOLDER.path_join(file))
	check(damaged in Array(DirAccess.get_files_at(FOLDER)).map(read))


func test_a_slash_at_the_end_of_the_url_makes_no_second_account():
	_tokens.append("old")
	_store({_stub.url + "/": "old"})
	equal(await _whoami(_client(_stub.url)), "old")


func test_an_account_follows_its_matchmaker_to_https_but_not_to_another_host():
	_store({"http://match.invalid:24690": "old", "https://secure.invalid": "other"})
	var urls := ["https://match.invalid", "https://match.invalid.test", "http://secure.invalid"]
	equal(urls.map(func(url): return _client(url).has_account()), [true, false, false])


func test_a_token_is_stored_for_the_matchmaker_that_gave_it():
	var other := HttpStub.new()
	other.answer = _answer
	add_child(other)
	var client := _client(_stub.url)
	_stub.answer = func(route, token):
		client.url = other.url
		return _answer(route, token)
	await _whoami(client)
	equal(other.requests, [])
	equal(JSON.parse_string(FileAccess.get_file_as_string(ACCOUNTS)), {_stub.url: "token1"})


func test_plain_http_is_refused_beyond_this_computer():
	# Outside the tree it can send nothing, whatever it makes of the address.
	var client := Matchmaker.new()
	client.accounts_path = ACCOUNTS
	for host in ["192.0.2.1", "localhost.invalid", "127.0.0.1.invalid:80", "127.0.0.999", "[::2]"]:
		client.url = "http://" + host
		await _whoami(client)
		check("use https://" in client.last_error, host)
	for url in ["http://localhost:1/a", "http://127.0.0.2", "http://[::1]:1", "https://a.invalid"]:
		client.url = url
		await _whoami(client)
		check("use https://" not in client.last_error, url)
	client.free()


func _answer(route: String, token: String) -> Array:
	if route == "/v1/players":
		_made += 1
		_tokens.append("token%d" % _made)
		return [200, {"token": _tokens[-1]}]
	if token in _tokens or route == "/v1/modes":
		return [200, {"name": token}]
	return [401, {"error": "unauthorized", "message": "no player has that token"}]


func _client(url: String) -> Matchmaker:
	var client := Matchmaker.new()
	client.url = url
	client.accounts_path = ACCOUNTS
	add_child(client)
	return client


func _whoami(client: Matchmaker) -> String:
	return (await client.ask(HTTPClient.METHOD_GET, ME)).get("name", "")


func _store(accounts: Dictionary):
	FileAccess.open(ACCOUNTS, FileAccess.WRITE).store_string(JSON.stringify(accounts))
