extends "peer_suite.gd"
## Godot's own peer, which shows that the suite asks for what Godot does.


func serve(max_clients: int) -> MultiplayerPeer:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	equal(peer.create_server(0, max_clients), OK)
	return peer


func dial(host: MultiplayerPeer) -> MultiplayerPeer:
	var peer := ENetMultiplayerPeer.new()
	equal(peer.create_client("127.0.0.1", host.host.get_local_port()), OK)
	return peer
