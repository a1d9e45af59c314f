extends "res://tests/bench/transport.gd"
## QUIC.


func _serve() -> MultiplayerPeer:
	var peer := FlankQuicPeer.new()
	peer.create_server(0, n)
	return peer


func _dial() -> MultiplayerPeer:
	var peer := FlankQuicPeer.new()
	peer.create_client((server as FlankQuicPeer).get_join_code())
	return peer
