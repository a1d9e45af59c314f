extends Node
## An HTTP server on loopback that gives each request to a function.

## Takes the route and the bearer token, and returns the status and a dictionary.
var answer: Callable
## The route and the token of each request so far.
var requests := []
var url := ""

var _server := TCPServer.new()
var _received := {}


func _init():
	_server.listen(0, "127.0.0.1")
	url = "http://127.0.0.1:%d" % _server.get_local_port()


func _process(_delta):
	while _server.is_connection_available():
		_received[_server.take_connection()] = ""
	for stream: StreamPeerTCP in _received:
		stream.poll()
		if _received[stream] == null or stream.get_status() != StreamPeerTCP.STATUS_CONNECTED:
			continue
		_received[stream] += stream.get_utf8_string(stream.get_available_bytes())
		if "\r\n\r\n" in _received[stream]:
			_reply(stream, _received[stream])
			_received[stream] = null


func _reply(stream: StreamPeerTCP, head: String):
	var bearer := RegEx.create_from_string("Bearer (\\w+)").search(head)
	requests.append([head.get_slice(" ", 1), bearer.get_string(1) if bearer else ""])
	var reply: Array = answer.callv(requests[-1])
	var body := JSON.stringify(reply[1])
	var text := "HTTP/1.1 %d Stub\r\nContent-Length: %d\r\n\r\n%s" % [reply[0], body.length(), body]
	stream.put_data(text.to_utf8_buffer())
