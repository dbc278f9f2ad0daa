from radar_hooks.vault.names import links


def test_a_link_finds_the_note_beside_it_and_otherwise_the_shallowest():
    resolver = links.Resolver(["a/b/index.md", "c/index.md", "d/e/b/index.md"])
    assert resolver.find("d/e/b/n.md", "index") == "d/e/b/index.md"
    assert resolver.find("n.md", "Index") == "c/index.md"
    assert resolver.find("n.md", "b/index") == "a/b/index.md"
    assert resolver.find("n.md", "dex") is None


def test_the_top_of_the_vault_comes_first_and_then_the_notes_own_folder():
    resolver = links.Resolver(["p/plan.md", "old/p/plan.md", "a/x.md", "old/deep/x.md"])
    assert resolver.find("old/n.md", "p/plan") == "p/plan.md"
    assert resolver.find("old/n.md", "./p/plan") == "old/p/plan.md"
    assert resolver.find("old/n.md", "x") == "old/deep/x.md"


def test_a_recording_is_no_note():
    assert not links.note_target("wiki", "Memo.3GP")
