from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable
from typing import ClassVar as _ClassVar, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class Replay(_message.Message):
    __slots__ = ("deals", "choices")
    DEALS_FIELD_NUMBER: _ClassVar[int]
    CHOICES_FIELD_NUMBER: _ClassVar[int]
    deals: _containers.RepeatedScalarFieldContainer[bytes]
    choices: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, deals: _Optional[_Iterable[bytes]] = ..., choices: _Optional[_Iterable[int]] = ...) -> None: ...
