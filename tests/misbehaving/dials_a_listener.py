import socket


def choose(view):
    socket.create_connection(("127.0.0.1", view.params["port"]), timeout=0.5)
    return "connected"
