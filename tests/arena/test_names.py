from arena.names import told_apart


def test_a_version_stands_before_the_overrides_and_only_where_two_meet():
    labels, versions = ["ada,depth=3", "ada", "bo"], [2, 1, 4]
    assert told_apart(labels, versions) == ["ada@2,depth=3", "ada@1", "bo"]
