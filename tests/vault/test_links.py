from radar_hooks.vault import links


def test_a_link_finds_the_note_beside_it_and_otherwise_the_shallowest():
    resolver = links.Resolver(["a/b/index.md", "c/index.md", "d/e/b/index.md"])
    assert resolver.find("d/e/b/n.md", "index") == "d/e/b/index.md"
    assert resolver.find("n.md", "Index") == "c/index.md"
    assert resolver.find("n.md", "b/index") == "a/b/index.md"
    assert resolver.find("n.md", "dex") is None
