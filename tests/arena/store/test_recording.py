from arena.store.recording import fingerprint


def test_a_game_s_fingerprint_never_changes():
    assert fingerprint((3, 1), b"moves") == fingerprint([3, 1], b"moves") == -4614456134102690871
