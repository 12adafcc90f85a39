"""However an engine divides the work, the result is the same."""

from polars.testing import assert_frame_equal

TEXT = "".join(f"We like tea {k}. Tea, we like!\n\n" for k in range(30))


def test_loading_in_tasks_stores_what_one_process_does(db, file, monkeypatch):
    paths = [file(TEXT), file("Other words here.")]
    db.add("whole", paths, encoding="utf-8")
    monkeypatch.setattr("lmsql.engine.session.Session.task_bytes", 200)
    db.add("tasks", paths, encoding="utf-8")
    for view in ("documents", "sentences", "tokens"):
        query = f"select * exclude (corpus) from {view} where corpus = $name order by all"
        assert_frame_equal(*(db.sql(query, {"name": name}) for name in ("whole", "tasks")))


def test_the_sql_shown_for_sharded_work_stands_alone(db, file, small_shards):
    db.add("text", file(TEXT))
    db.add("same", file(TEXT))
    db.train("model", "text")
    db.mix("cached", "model", cache=True, weights=[0.2] * 5)
    for command in (
        lambda db: db.score("cached", "text"),
        lambda db: db.ngrams("text", 2),
        lambda db: db.overlap("text", against="same", n=3),
    ):
        assert_frame_equal(db.sql(db.show_sql(command)), command(db))


def test_showing_the_sql_of_a_write_changes_nothing(tea, tmp_path, small_shards):
    before = (tea.path / "manifest.json").read_bytes()
    assert "sql/corpus/counts/top_order.sql" in tea.show_sql(
        lambda db: db.train("m", "tea", prune="0,1")
    )
    assert tea.show_sql(lambda db: db.export("tea", tmp_path / "tea.txt"))
    assert (tea.path / "manifest.json").read_bytes() == before
    assert not (tmp_path / "tea.txt").exists()


def test_tables_in_tasks_get_the_ids_and_notices_of_one_process(db, tmp_path, monkeypatch, caplog):
    folder = tmp_path / "set"
    folder.mkdir()
    chat = '{"chat": [{"body": "Le café est très fermé."}, {"body": "Oui."}]}\n{"chat": []}\n'
    for name in ("a.jsonl", "b.jsonl", "d.jsonl"):
        (folder / name).write_bytes(chat.encode("cp1252") * 8)
    (folder / "c.txt").write_bytes("Le café est très fermé.\n\n".encode("cp1252") * 30)
    (folder / "e.tsv").write_text('chat.body\tn\n"One\t1\ntwo"\t2\n')
    (folder / "README.md").write_text("About")
    db.add("whole", folder, text_column="chat.body")
    said = sorted(caplog.messages)
    caplog.clear()
    monkeypatch.setattr("lmsql.engine.session.Session.task_bytes", 200)
    db.add("tasks", folder, text_column="chat.body")
    assert sorted(caplog.messages) == said
    query = "select document, id, source, text from documents where corpus = $name order by all"
    whole, tasks = (db.sql(query, {"name": name}) for name in ("whole", "tasks"))
    assert_frame_equal(whole, tasks)
    assert whole["id"].n_unique() == whole.height == 27
