import queue
import socket
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import grpc
import pytest

from referee.stream import Stream
from referee.v1.referee_pb2 import Hello, PlayRequest, PlayResponse, Welcome
from referee.v1.referee_pb2_grpc import RefereeServiceStub


def dial(channel, token):
    outbox = queue.SimpleQueue()
    outbox.put(PlayRequest(hello=Hello(protocol_version=1, token=token)))
    return RefereeServiceStub(channel).Play(iter(outbox.get, None), timeout=20)


def refusal(call):
    with pytest.raises(grpc.RpcError) as raised:
        next(call)
    return raised.value.code()


@pytest.mark.parametrize("unix", [True, False])
def test_a_bot_process_has_one_stream(unix):
    with closing(Stream(unix=unix)) as stream, grpc.insecure_channel(stream.address) as channel:
        call = dial(channel, stream.token)
        assert stream.receive(20).hello.token == stream.token
        assert refusal(dial(channel, stream.token)) == grpc.StatusCode.ALREADY_EXISTS
        stream.send(PlayResponse(welcome=Welcome(move_time=2)).SerializeToString())
        assert next(call).welcome.move_time == 2


def test_on_loopback_a_stranger_neither_plays_nor_takes_the_bots_place():
    with closing(Stream(unix=False)) as stream, grpc.insecure_channel(stream.address) as channel:
        assert refusal(dial(channel, "a guess")) == grpc.StatusCode.UNAUTHENTICATED
        assert stream.receive(0) is None
        call = dial(channel, stream.token)
        assert stream.receive(20).hello.token == stream.token
        call.cancel()


def test_a_long_temporary_path_still_gives_a_socket(tmp_path, monkeypatch):
    (deep := tmp_path / ("x" * 110)).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(deep))
    with closing(Stream()) as stream:
        path = Path(stream.address.removeprefix("unix:"))
        assert path.is_socket()
    assert not path.parent.parent.exists()


def test_a_bot_cannot_hold_many_connections():
    with closing(Stream()) as stream, ExitStack() as stack:
        greeted = 0
        for _ in range(40):
            connection = stack.enter_context(socket.socket(socket.AF_UNIX))
            connection.settimeout(20)
            connection.connect(stream.address.removeprefix("unix:"))
            greeted += bool(connection.recv(1))
    assert greeted == 8
