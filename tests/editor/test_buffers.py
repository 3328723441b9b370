from symnfl.editor.buffers import BufferLoader


def test_a_module_is_read_again_when_its_import_is_linked_elsewhere(tmp_path):
    (tmp_path / "one.nfl").write_text("def c: Int = 1\n")
    (tmp_path / "two.nfl").write_text("def c: Int = 2\n")
    link, main = tmp_path / "current.nfl", tmp_path.resolve() / "main.nfl"
    link.symlink_to("one.nfl")
    loader, buffers = BufferLoader(), {main: "import current\n\ntheorem it:\n    show c == 1\n"}
    loader.update(buffers)
    before = loader.load(main)
    loader.update(buffers)
    assert loader.load(main) is before
    link.unlink()
    link.symlink_to("two.nfl")
    loader.update(buffers)
    assert [it.text for it in loader.load(main).imports] == ["def c: Int = 2\n"]
