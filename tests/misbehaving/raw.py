"""Speaks the protocol by hand, for the bots that speak it wrongly."""

import os
import queue

import grpc

from referee.v1.referee_pb2 import Answer, Hello, PlayRequest, PlayResponse


def answers(decisions):
    chosen = [Answer(decision_id=each.id, move=each.view.legal_moves[0]) for each in decisions]
    return PlayRequest(answers=chosen).SerializeToString()


def speak(reply, version=1):
    """`reply` gives the messages to send for some decisions; None closes the stream."""
    outbox = queue.SimpleQueue()
    hello = Hello(protocol_version=version, token=os.environ["ARENA_TOKEN"])
    outbox.put(PlayRequest(hello=hello).SerializeToString())
    channel = grpc.insecure_channel(os.environ["ARENA_ADDRESS"])
    play = channel.stream_stream("/referee.v1.RefereeService/Play")
    for message in play(iter(outbox.get, None)):
        if decisions := PlayResponse.FromString(message).decisions:
            for answer in reply(decisions):
                outbox.put(answer)
