import json


def test_built_in_tag_is_counted_once_every_unknown_card_has_it(drawodds):
    def get_tag_counts():
        return json.loads(drawodds.run("deck show Caves --json").stdout)["tags"]

    drawodds.run('deck save Caves --game magic --list "24 Zork, 36 Quux"')
    drawodds.run("deck tag Caves land zork")
    assert "land" not in get_tag_counts()
    drawodds.run("deck tag Caves land quux")
    assert get_tag_counts() == {"land": 60}
    drawodds.run("deck tag Caves land quux --remove")
    assert "land" not in get_tag_counts()
