extends "res://tests/bench/transport.gd"
## ENet, which does not encrypt.


func _serve() -> MultiplayerPeer:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	peer.create_server(0, n)
	return peer


func _dial() -> MultiplayerPeer:
	var peer := ENetMultiplayerPeer.new()
	peer.create_client("127.0.0.1", (server as ENetMultiplayerPeer).host.get_local_port())
	return peer
